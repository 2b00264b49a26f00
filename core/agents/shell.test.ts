import { relative, resolve, sep } from 'node:path';
import { expect, test } from 'vitest';
import { onlyReads, placesIn } from './shell';
import { writesOf } from './writes';

test.for([
  'cd lib && grep -rn "a > b; c" . 2>/dev/null | head -5',
  "sed -n '1,20p' a.js",
  'git -C ../other log --oneline',
  "git diff --stat 2>&1 | grep '`'",
])('%j only reads', (command) => {
  expect(onlyReads(command)).toBe(true);
});

test.for([
  'npm test',
  'cat a > b',
  'cat a &> b',
  "echo \\' > b \\'",
  'echo "$(./generate)"',
  `echo "'$(./generate)'"`,
  'cat <(./generate)',
  'ls\n./generate',
  "ls # it's\n./generate # it's",
  'sed -n 1p -i a.js',
  'find . -delete',
  'git diff --output=a',
  'cat-tool a',
])('%j may write', (command) => {
  expect(onlyReads(command)).toBe(false);
});

const top = resolve('/p');
const targetsOf = (command: string) =>
  writesOf(command, top)
    .targets.map(({ path, isAlone }) => [relative(top, path!).replaceAll(sep, '/'), isAlone] as const)
    .filter(([path]) => /^(\w+\/)?[\w *]+\.js$/.test(path));

test.for<[string, string[]]>([
  ["sed -i.bak 's/a/b/' lib/a.js && cat b.js >>c.js; node d.js", ['lib/a.js', 'c.js']],
  ['cd lib && perl -pi -e s/a/b/ "a b.js" *.js', ['lib/a b.js', 'lib/*.js']],
  ["cat > a.js <<'EOF'\nx > b.js; it's\nEOF\ntouch c.js", ['a.js', 'c.js']],
  ['cp a.js b.js; mv c.js lib', ['b.js', 'lib/c.js']],
  ['tee a.js < b.js', ['a.js']],
  ['esbuild a.js -o b.js', ['b.js']],
  ["git apply <<E\n--- a/a.js\n+++ b/a.js\n+write('b.js')\nE", ['a.js']],
  ['prettier --check a.js; sed s/i/j/ b.js; perl c.js; grep format d.js', []],
  ['node format.js a.js; jest format b.js; git commit -m "--fix" c.js', []],
])('%j names %j', ([command, paths]) => {
  expect(targetsOf(command).map(([path]) => path)).toEqual(paths);
});

test.for<[string, boolean]>([
  ['cd ../other && npm test', true],
  ['git -C ../other commit', true],
  ['cp a ../other', true],
  ['cd ../other && git status', false],
  ['cp ../other/.env . && ln -s ../other/node_modules node_modules', false],
  ['git -C ../other diff | git apply', false],
])('%j may write in the other folder: %j', ([command, may]) => {
  expect(placesIn(command).some((word) => word.startsWith('../other'))).toBe(may);
});

test('a target is not alone beside a step that may take long', () => {
  expect(targetsOf('touch a.js && ./generate > b.js && cat b.js')).toEqual([
    ['a.js', false],
    ['b.js', true],
  ]);
});

test.for<[string, object]>([
  ['npm run format', { formats: true }],
  ['uv run ruff format .', { formats: true }],
  ['.venv/bin/python -m ruff format', { formats: true }],
  ['node_modules/.bin/prettier --write .', { formats: true }],
  ['cargo fmt', { formats: true }],
  ['npm run lint:fix', { formats: true }],
  ['npm run format:check', { formats: false }],
  ['git stash && npm test', { checksOut: true }],
  ['git checkout -b x && git commit -qam Done', { checksOut: false }],
])('%j is %j', ([command, writes]) => {
  expect(writesOf(command, top)).toMatchObject(writes);
});
