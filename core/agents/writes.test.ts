import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { project } from '../../test/support/project';
import { rewritten } from './rewriting';
import { writesOf } from './writes';

const TEXT =
  "import { a } from './a';\n\nfunction sum(a, b) {\n  return a + b; // $5 & é\n}\nconst url = `${a}/x`;\n";

/** What the command's text says that it makes of `f.js`. */
function told(command: string, root: string, text = TEXT) {
  return writesOf(command, root)
    .targets.filter(({ path }) => !path || path === join(root, 'f.js'))
    .reduce(rewritten, Buffer.from(text))
    .toString();
}

const hasTools =
  process.platform === 'linux' && ['perl', 'python3'].every((name) => which.sync(name, { nothrow: true }));

test
  .skipIf(!hasTools)
  .for([
    'sed -i s/sum/add/ f.js',
    "sed -i.bak -e 's/a/A/g' -e '2d;$d' f.js",
    String.raw`sed -i 's|\(sum\)(\([a-z]\), b)|\1(\2)|; s/\$5 &/[&] \& $1/' f.js`,
    String.raw`sed -Ei 's/^[[:space:]]+(return|x) \<a\>/\t\1\n/I' f.js`,
    String.raw`sed -i "s/'\.\/a'/\"b\"/" f.js`,
    "sed -i 's/${a}/é/' f.js",
    "sed -i '/function/,/^}/d' f.js",
    "sed -i '/function/,+1{s/b/c/}' f.js",
    "sed -i '3,5c\\one\\ntwo' f.js",
    "sed -i '1i // First; d' f.js && sed -i '/sum/a\\  one();\\\n  two();' f.js",
    'grep -l sum *.js | xargs sed -i --expression=s/sum/add/',
    'for f in *.js; do sed -i 1d "$f"; done',
    String.raw`perl -pi -e 's/(\w+) \+ (\w+)/$2 - ${'${1}'}/; s/;$/,/' f.js`,
    String.raw`perl -0pi -e 's/\{\n.*?\n\}/{}/s' f.js`,
    'echo "// more" >> f.js; echo -e "a\\tb" | tee -a f.js',
    "printf '%s\\n' 'a $b' c > f.js",
    "cat >> f.js <<'EOF'\n`$a`\n\nEOF",
    'cat <<EOF > f.js\n\\$a\nEOF',
    "sed -i '0,/a/s//A/' f.js",
    "sed -i '/sum/,/^}/{s/sum/add/;s/a/A/g}' f.js",
    "printf '%s: %s\\n' a b c d >> f.js",
    ...[
      `# Don't keep it.\ns = s.replace('sum', 'add')`,
      String.raw`s = re.sub(r'^(\w+) (\w+)', r'\2 \1', s, count=1, flags=re.M)`,
      `old = 'function'\nnew = ('// One.\\n'\n  '// Two.\\n')\ns = s.replace(old, new + old)`,
      `a = s.index('function'); b = s.index('const', a)\ns = s[:a] + 'cut\\n' + s[b:]`,
      `s += """\\\nend\n"""`,
      `s = s.replace('sum', 'add')\nopen(p, 'w').write(s)\np = 'other.js'\ns = open(p).read().replace('e', 'E')`,
    ].map(
      (edit) =>
        `python3 - <<'E'\nimport re\np = 'f.js'\ns = open(p).read()\n${edit}\nopen(p, 'w').write(s)\nE`,
    ),
    `python3 -c "import pathlib\nfor p in pathlib.Path().glob('*.js'): p.write_text(p.read_text().replace('a', 'A'))"`,
    `node -e "fs.writeFileSync('f.js', fs.readFileSync('f.js', 'utf8').replace(/(a|b)/g, 'c'))"`,
    `python3 - <<'E'\np = 'f.js'\ns = open(p).read()\nold = """b) {\n  return"""\nnew = 'b) {\\n  yield'\nopen(p, 'w').write(s.replace(old, new).replace('a', "A", 1))\nE`,
    `mkdir lib && cd lib && python3 -c "open('../f.js', 'a').write('end\\n')"`,
    `node -e "fs.writeFileSync('f.js', fs.readFileSync('f.js', 'utf8').replace('a', 'A'))"`,
    `node -e "fs.writeFileSync('f.js', 'new')"`,
    "git apply <<'E'\n--- a/f.js\n+++ b/f.js\n@@ -2,3 +2,3 @@\n \n-function sum(a, b) {\n+function add(a, b) {\n   return a + b; // $5 & é\n--- a/other.js\n+++ b/other.js\n@@ -1 +1 @@\n-other\n+new\nE",
  ])("%j writes what its text tells (needs GNU's sed, perl and python3)", (command) => {
  const { root, read } = project({ 'f.js': TEXT, 'other.js': 'other\n' }, { git: false });
  execFileSync('bash', ['-c', command], { cwd: root });
  expect(read('f.js')).not.toBe(TEXT);
  expect(told(command, root)).toBe(read('f.js'));
});

test.for([
  "sed -i 's/a/b/w copy' f.js",
  "sed -i '1e date' f.js",
  "sed -i 's/a\\(/b/' f.js",
  "perl -pi -e 's/a/uc $&/e' f.js",
  'echo "$HOME" >> f.js',
  'cat >> f.js <<EOF\n$(date)\nEOF',
  './generate >> f.js',
  `python3 -c "sys.stdout.write(join('a', 'b'))"`,
])('%j tells nothing', (command) => {
  expect(told(command, '/p')).toBe(TEXT);
});

test('a pattern that would take for ever is given up', () => {
  const line = `${'a'.repeat(60)}\n`;
  expect(told("sed -Ei 's/(a+)+b/c/' f.js", '/p', line)).toBe(line);
});

test('any text is read as a command without an error', () => {
  const parts = [
    'sed -i ',
    'perl -pi -e ',
    'python3 -c ',
    'printf ',
    'write',
    ' f.js',
    '<<E\n',
    '\nE',
    ...'\'"\\/s,;[(${|>a1 '.split(''),
  ];
  const commands = fc.array(fc.constantFrom(...parts), { maxLength: 25 }).map((some) => some.join(''));
  fc.assert(
    fc.property(commands, (command) => typeof told(command, '/p') === 'string'),
    { seed: 1, numRuns: 500 },
  );
});
