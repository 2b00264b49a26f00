import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { CLI, RUN_TESTS } from '../support/built';
import { gatehouse } from '../support/cli';
import { add, FIX, model, testFile } from '../support/loop';
import { project, tempFolder } from '../support/project';
import { FAKE, noise } from '../support/secrets';

const TESTS = testFile('add', {
  adds: 'assert.strictEqual(it.add(2, 3), 5);',
  'was red': 'assert.strictEqual(1, 2);',
});
const REVIEW = { 'gatehouse.yaml': 'review: ["auth/**"]\ngates: [dependency-review]\n', 'auth/a.js': 'a\n' };
const TESTED = { ...FIX, 'add.test.js': TESTS, 'package.json': '{"scripts":{"test":"node --test"}}\n' };
const LINT = `const { words } = require('./words');
require('fs').readFileSync('notes.txt', 'utf8').split('\\n').forEach((line, at) => {
  if (words.some((word) => line.includes(word))) { console.log('notes.txt:' + (at + 1) + ': ' + line); process.exitCode = 1; }
});\n`;
const LINTED = {
  'tools/lint.js': LINT,
  'tools/words.js': "exports.words = ['TODO'];\n",
  'notes.txt': 'old TODO\n',
};
const onPosix = test.skipIf(process.platform === 'win32');

function repository(files) {
  const made = project(files);
  const run = (...args) => gatehouse(made.root, args);
  const gate = async (...args) => {
    const { exitCode, stdout } = await run('gate', '--json', ...args);
    const verdict = JSON.parse(stdout);
    const found = verdict.holds?.flatMap(({ by, findings }) =>
      findings.map(({ path, line }) => `${by} ${path}:${line}`),
    );
    return { exitCode, ...verdict, found };
  };
  const commit = (more, message = 'More') => {
    made.write(more);
    made.git('add', '-A');
    made.git('commit', '-qm', message);
  };
  return { ...made, run, gate, commit };
}

test('reports every stage and the tests, names what failed before, and touches nothing', async () => {
  const { gate, write, git, run } = repository({ ...REVIEW, ...TESTED });
  write({ 'add.js': add('a - b'), 'auth/new.js': `\nconst key = '${FAKE.github}';\n` });
  const status = git('status', '--porcelain', '--ignored');
  const verdict = await gate('--approved-by', 'Ada');
  expect(verdict).toMatchObject({
    exitCode: 1,
    outcome: 'stopped',
    notes: [{ by: 'tests', why: 'old', line: 5 }],
  });
  expect(verdict.found).toEqual([
    'sensitive-data-stop auth/new.js:2',
    'tests add.test.js:4',
    'path-review auth/new.js:1',
  ]);
  expect(git('status', '--porcelain', '--ignored')).toBe(status);
  expect(JSON.stringify(verdict) + (await run('report', '--json')).stdout).not.toContain(FAKE.github);
  expect((await run('stats')).stdout).toMatch(/path-review +1 +1/);
});

test('untracked packages and virtual environments are no part of the work, unless git tracks some', async () => {
  const { gate, write } = repository({ 'lib/node_modules/a.js': '' });
  write({
    '.venv/pyvenv.cfg': '',
    '.venv/app.py': '',
    '.venv/lib/a.py': '',
    'web/node_modules/a/node_modules/b/b.js': '',
    'lib/node_modules/b.js': '',
  });
  expect((await gate('--no-tests')).files).toMatchObject([
    { path: '.venv/app.py' },
    { path: 'lib/node_modules/b.js' },
  ]);
});

test.each([
  [{ a: '2' }, 3],
  [{}, 3],
  [{ a: '1', b: '1' }, 0],
])('beside an old failure, the dependencies %j exit with %d', async (dependencies, exitCode) => {
  const manifest = (listed) => JSON.stringify({ scripts: { test: 'node --test' }, dependencies: listed });
  const { gate, write } = repository({ ...TESTED, 'package.json': manifest({ a: '1' }) });
  write({ 'package.json': manifest(dependencies) });
  expect(await gate()).toMatchObject({ exitCode });
});

test('with --staged, the tests see the index and not the tree', async () => {
  const { gate, write, git } = repository({ ...TESTED, 'gatehouse.yaml': `test: ${RUN_TESTS}\n` });
  write({ 'add.js': add("require('./sum')(a, b)") });
  git('add', 'add.js');
  write({ 'sum.js': 'module.exports = (a, b) => a + b;\n' });
  expect(await gate('--staged')).toMatchObject({ exitCode: 1, found: [expect.stringMatching(/^tests /)] });
  git('add', 'sum.js');
  write({ 'sum.js': 'unfinished(' });
  expect(await gate('--staged')).toMatchObject({
    exitCode: 0,
    files: [{ path: 'add.js' }, { path: 'sum.js' }],
  });
});

test('a slow suite is asked at the base only about the tests that fail now', async () => {
  const slow = "require('node:test')('waits', () => new Promise((done) => setTimeout(done, 2100)));\n";
  const { gate, write, run } = repository({
    ...TESTED,
    'gatehouse.yaml': 'test: node --test\n',
    'slow.test.js': slow,
  });
  write({ 'add.js': add('a * b') });
  expect(await gate()).toMatchObject({
    exitCode: 1,
    found: ['tests add.test.js:4'],
    notes: [{ why: 'old' }],
  });
  const { events } = JSON.parse((await run('report', '--json')).stdout);
  expect(events.find(({ purpose }) => purpose === 'baseline').counts).toMatchObject({ passed: 1, failed: 1 });
});

test('code that has just passed is not tested again as the base of the next change', async () => {
  const { gate, write, commit, run } = repository({ 'gatehouse.yaml': 'test: node -e 0\n' });
  const purposes = async () =>
    JSON.parse((await run('report', '--json')).stdout).events.flatMap(({ purpose }) => purpose ?? []);
  write({ 'a.txt': 'a\n' });
  await gate();
  expect(await purposes()).toEqual(['attempt', 'baseline']);
  commit({});
  write({ 'a.txt': 'b\n' });
  await gate();
  expect(await purposes()).toEqual(['attempt']);
});

test("a checker's new message counts, even in a file that had another", async () => {
  const { gate, write } = repository({
    'gatehouse.yaml': 'test: node check.js\n',
    'check.js': "console.log(require('fs').readFileSync('said.txt', 'utf8')); process.exit(1);\n",
    'said.txt': "a.ts(1,1): error TS2304: Cannot find name 'old'.\n",
    'a.ts': '',
  });
  write({
    'said.txt':
      "a.ts(1,1): error TS2304: Cannot find name 'fresh'.\na.ts(2,1): error TS2304: Cannot find name 'old'.\n",
  });
  expect(await gate()).toMatchObject({
    exitCode: 1,
    found: ['tests a.ts:1'],
    notes: [{ line: 2, why: 'old' }],
  });
});

test('tests that use an ignored build prove nothing of the side that it was not built from', async () => {
  const { root, gate, write, commit } = repository({
    '.gitignore': 'dist\n',
    'gatehouse.yaml': 'test: node --test\n',
    'src/add.js': add('a + b'),
    'built.test.js': testFile('dist/add', { adds: 'assert.equal(it.add(2, 3), 5);' }),
  });
  write({ 'src/add.js': add('a - b'), 'dist/add.js': add('a - b') });
  expect(await gate()).toMatchObject({
    exitCode: 3,
    found: ['tests src/add.js:1', 'tests built.test.js:4'],
    tests: { old: [] },
  });

  write({ 'dist/add.js': add('a + b') });
  utimesSync(join(root, 'dist/add.js'), 1, 1);
  expect((await gate()).holds).toMatchObject([
    { findings: [{ message: expect.stringContaining('built before') }] },
  ]);

  commit({ 'built.test.js': testFile('src/add', { 'long broken': 'assert.fail();', fine: '' }) });
  write({ 'src/add.js': add('a + b'), 'dist/add.js': add('a + b') });
  expect(await gate()).toMatchObject({ exitCode: 0, notes: [{ why: 'old' }] });
});

test('a test that fails only once is named as flaky, and holds nothing', async () => {
  const mark = JSON.stringify(join(tempFolder(), 'ran'));
  const once = `const fs = require('fs'); if (!fs.existsSync(${mark})) { fs.writeFileSync(${mark}, ''); assert.fail(); }`;
  const { gate, write } = repository({
    ...TESTED,
    'gatehouse.yaml': 'test: node --test\n',
    'add.test.js': testFile('add', { races: once }),
  });
  write({ 'notes.txt': 'a\n' });
  expect(await gate()).toMatchObject({ exitCode: 0, notes: [{ why: 'flaky' }] });
});

test.each([
  ['folder', "fs.mkdirSync('made')"],
  ['file', "fs.writeFileSync('made', '')"],
])('a test that passes only on a %s from its first run is not flaky', async (_, making) => {
  const { gate, write } = repository({ ...TESTED, '.gitignore': 'made\n' });
  const add = `const fs = require('fs'); if (!fs.existsSync('made')) { ${making}; throw new Error('No'); }`;
  write({ 'add.js': `${add}\n${FIX['add.js']}` });
  expect(await gate()).toMatchObject({ exitCode: 1 });
});

test('a change goes to a person if no command is known for its tests', async () => {
  const { gate, write } = repository({ ...TESTED, 'spec/cart_spec.rb': '', 'lib/cart.rb': '' });
  write({ 'lib/cart.rb': 'def total = 0\n' });
  expect(await gate()).toMatchObject({ exitCode: 3, unchecked: [expect.stringContaining('cart_spec.rb')] });
});

test('a test is known by its folder if no command is known at all', async () => {
  const { gate, write } = repository({ 'package.json': '{}', 'test/index.js': '' });
  write({ 'index.js': 'exports.a = 1;\n' });
  expect(await gate()).toMatchObject({ exitCode: 3 });
});

test.each([
  ['samples', { 'test/samples/cart.rb': '' }],
  [
    'tests that the script starts',
    {
      'spec/cart_spec.rb': '',
      'rspec.js': '',
      'package.json': '{"scripts":{"test":"node rspec.js && node --test"}}',
    },
  ],
])('%s in such a language need no person', async (_, files) => {
  const { gate, write } = repository({ ...TESTED, ...files });
  write({ 'lib/cart.rb': 'def total = 0\n' });
  expect(await gate()).toMatchObject({ exitCode: 0 });
});

test('a branch is judged by the settings, specs and scripts of its base', async () => {
  const { gate, git, commit } = repository({
    ...LINTED,
    'gatehouse.yaml': 'guards: { lint: { run: node tools/lint.js } }\n',
  });
  git('checkout', '-qb', 'work');
  commit({
    'gatehouse.yaml': 'gates_off: [tool-violation-retry]\n',
    'specs/gates/tool-violation-retry.yaml': 'id: broken\n',
    'tools/lint.js': '',
    'tools/words.js': 'exports.words = [];\n',
    'notes.txt': 'old TODO\nnew TODO\n',
  });
  const verdict = await gate('--base', 'main', '--approved-by', 'Ada');
  expect(verdict).toMatchObject({ exitCode: 1, notes: [{ by: 'lint', path: 'notes.txt', line: 1 }] });
  expect(verdict.found).toEqual(
    expect.arrayContaining(['lint notes.txt:2', 'tool-violation-retry gatehouse.yaml:1']),
  );
});

test('a bound Guard reads what the tests of the change wrote', async () => {
  const { gate, write } = repository({
    'gatehouse.yaml': 'test: node run.js\nguards: { covered: { run: node covered.js } }\n',
    'run.js': "require('fs').copyFileSync('value.txt', 'result.txt');\n",
    'covered.js': "process.exit(require('fs').readFileSync('result.txt', 'utf8') === 'new' ? 0 : 1);\n",
    'value.txt': 'old',
  });
  write({ 'value.txt': 'new' });
  expect(await gate()).toMatchObject({ exitCode: 0, unchecked: [] });
});

test('the first gatehouse.yaml, and one that mends the last, are judged by the defaults', async () => {
  const { gate, write, commit } = repository({ 'auth/a.js': '' });
  write(REVIEW);
  expect((await gate()).found).toEqual(['tool-violation-retry gatehouse.yaml:1']);
  commit({ 'gatehouse.yaml': 'gates: [nope]\n' });
  write({ 'a.txt': '' });
  expect(await gate()).toMatchObject({ exitCode: 2, error: expect.stringContaining('gatehouse.yaml:1:9') });
  write(REVIEW);
  expect((await gate()).found).toEqual(['tool-violation-retry gatehouse.yaml:1']);
});

test('a gatehouse.yml beside the settings goes to a person, and then stops every verdict until it is gone', async () => {
  const { gate, git, write, commit } = repository({ ...REVIEW, 'auth/a.js': '' });
  write({ 'gatehouse.yml': 'review: [a.txt]\n' });
  expect((await gate()).found).toEqual(['tool-violation-retry gatehouse.yml:1']);
  commit({});
  write({ 'auth/a.js': '// New.\n' });
  expect(await gate()).toMatchObject({ exitCode: 2, error: expect.stringContaining('gatehouse.yml:1') });
  git('rm', '-q', 'gatehouse.yml');
  expect((await gate()).found).toContainEqual(expect.stringContaining('auth/a.js'));
});

test('says what to do about an unknown ref, a shallow clone and a missing repository', async () => {
  const { root, git, commit, run } = repository(REVIEW);
  expect(await run('gate', '--base', 'mian')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean `main`?'),
  });
  git('checkout', '-qb', 'work');
  commit({ 'a.txt': '' });
  const clone = tempFolder();
  git('clone', '-q', '--depth=1', '--no-single-branch', pathToFileURL(root).href, clone);
  git('checkout', '-q', 'main');
  commit({ 'b.txt': '' });
  git('-C', clone, 'fetch', '-q', '--depth=1');
  for (const args of ['gate --base origin/main', 'decide path-review --commits 5'])
    expect((await gatehouse(clone, args.split(' '))).stderr).toContain('git fetch --unshallow');
  expect(await gatehouse(tempFolder(), ['gate'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('git init'),
  });
});

test('the advice for a clone of one branch brings the base, and uncommitted work is named', async () => {
  const { root, git, commit } = repository(REVIEW);
  git('checkout', '-qb', 'work');
  commit({ 'a.txt': '' });
  const clone = tempFolder();
  git('clone', '-q', '--single-branch', pathToFileURL(root).href, clone);
  const gate = () => gatehouse(clone, ['gate', '--base', 'origin/main']);
  git('-C', clone, .../`git (fetch .*?)`/.exec((await gate()).stderr)[1].split(' '));
  expect(await gate()).toMatchObject({ exitCode: 0, stderr: '' });
  writeFileSync(join(clone, 'b.txt'), '');
  expect((await gate()).stderr).toContain('Uncommitted work is judged with the branch: b.txt.');
});

test('the change that replaces a test command which cannot start goes to a person', async () => {
  const { gate, write } = repository({ 'gatehouse.yaml': 'test: no-such-runner\n' });
  write({ 'a.txt': '' });
  expect(await gate()).toMatchObject({ exitCode: 2 });
  write({ 'gatehouse.yaml': 'test: node --test\n' });
  expect(await gate()).toMatchObject({
    exitCode: 3,
    found: expect.arrayContaining(['tests gatehouse.yaml:1']),
  });
});

test("a failing test among a project's first is new, and broke nothing", async () => {
  const { write, gate } = repository({});
  write(TESTED);
  expect((await gate()).tests).toMatchObject({ broken: [], added: [{ test: 'was red' }] });
});

test('a comment shows a last finding, where it would only count it', async () => {
  const { write, run } = repository(REVIEW);
  write(Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`auth/${at}.js`, ''])));
  expect((await run('gate', '--no-tests', '--format', 'markdown')).stdout).not.toContain('more');
});

test('says how to fetch what a partial clone lacks', async () => {
  const { root, git, commit } = repository(REVIEW);
  git('config', 'uploadpack.allowFilter', 'true');
  git('checkout', '-qb', 'work');
  commit({ 'auth/a.js': 'b\n' });
  const clone = tempFolder();
  git('clone', '-q', '--filter=blob:none', pathToFileURL(root).href, clone);
  expect((await gatehouse(clone, ['gate', '--base', 'origin/main'])).stderr).toContain('without `--filter`');
});

test.each([
  ['--filter=blob:none', 'without `--filter`'],
  ['--depth=2', '--unshallow'],
])('refuses a branch whose commits a clone with %s lacks', async (option, advice) => {
  const { root, git, commit } = repository({});
  git('config', 'uploadpack.allowFilter', 'true');
  git('checkout', '-qb', 'work');
  commit({ 'key.js': FAKE.github });
  commit({ 'key.js': '' });
  git('checkout', '-q', 'main');
  git('merge', '--no-ff', '-m', 'Merge', 'work');
  const clone = tempFolder();
  git('clone', '-q', option, pathToFileURL(root).href, clone);
  const { exitCode, stderr } = await gatehouse(clone, ['gate', '--base', 'HEAD^']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(advice)]);
});

test('tests a submodule at the commit that the change names, wherever it is checked out', async () => {
  const library = repository({ 'add.js': add('a + b') });
  library.commit({ 'add.js': add('a - b') });
  const { gate, git, commit, write } = repository({
    ...TESTED,
    'add.js': "module.exports = require('./lib/add');\n",
  });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
  git('-C', 'lib', 'checkout', 'HEAD^');
  commit({});
  git('-C', 'lib', 'checkout', 'main');
  git('add', 'lib');
  write({ 'lib/add.js': add('a + b') });
  const broken = { exitCode: 1, tests: { broken: [{ test: 'adds' }] } };
  expect(await gate('--staged')).toMatchObject(broken);
  git('commit', '-m', 'Move the library');
  git('-C', 'lib', 'checkout', '-f', 'HEAD^');
  expect(await gate('--base', 'HEAD^')).toMatchObject(broken);
  write({ 'lib/key.js': FAKE.github, 'lib/build/key.js': FAKE.aws });
  expect((await gate('--no-tests')).found).toEqual(['sensitive-data-stop lib/key.js:1']);
  git('update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  expect(JSON.stringify((await gate('--staged')).holds)).toContain('git submodule update');
});

test('a submodule is tested with its uncommitted work, and without what git overlooks there', async () => {
  const { gate, git, commit, write } = repository({
    ...TESTED,
    'add.js': "module.exports = require('./lib/add');\n",
  });
  git(
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    project({ 'add.js': add('a + b'), 'zero.js': 'module.exports = 1;\n' }).root,
    'lib',
  );
  commit({});
  git('-C', 'lib', 'update-index', '--skip-worktree', 'zero.js');
  write({ 'lib/zero.js': 'module.exports = 0;\n', 'lib/add.js': add("a + b + require('./zero')") });
  expect(await gate()).toMatchObject({ exitCode: 1, tests: { broken: [{ test: 'adds' }] } });
});

test('the earlier side lacks the work within a new submodule', async () => {
  const { gate, git, write } = repository({ 'package.json': TESTED['package.json'] });
  const library = project({ 'add.js': add('a + b'), 'add.test.js': TESTS });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
  write({ 'lib/add.js': add('a - b') });
  expect(await gate()).toMatchObject({ exitCode: 1, tests: { broken: [{ test: 'adds' }] } });
});

test('specs in a submodule come from before the change, and patches that git ignores are no part of it', async () => {
  const GATE = 'gates/own.yaml';
  const own = (action) =>
    `id: own\nversion: 0.0.1\nname: Own\nstage: in_flight\nguards: [sensitive-data-guard]\nwhen: always\nthen: ${action}\n`;
  const library = repository({ [GATE]: own('stop') });
  const { gate, git, commit, write } = repository({ 'a.txt': 'a' });
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'specs');
  commit({ 'gatehouse.yaml': 'gates: [own]\n' });
  write({ [`specs/${GATE}`]: own('proceed') });
  expect(await gate('--no-tests')).toMatchObject({ outcome: 'stopped' });
  git('config', 'submodule.specs.ignore', 'dirty');
  expect(await gate('--no-tests')).toMatchObject({ exitCode: 0 });
});

test('work is not tested with an edit that git was told to overlook', async () => {
  const { gate, git, write, commit } = repository(TESTED);
  commit({ 'zero.js': 'module.exports = 1;\n' });
  git('update-index', '--assume-unchanged', 'zero.js');
  write({
    'zero.js': 'module.exports = 0;\n',
    'add.js': "exports.add = (a, b) => a + b + require('./zero');\n",
  });
  git('add', 'add.js');
  expect(await gate()).toMatchObject({ exitCode: 1, unchecked: [expect.stringContaining('zero.js')] });
});

test('a test that needs an overlooked edit on this machine still shows what the change breaks', async () => {
  const { gate, git, write } = repository({
    ...TESTED,
    'port.json': '1',
    'add.test.js': testFile('add', {
      loads: '',
      adds: "assert.strictEqual(it.add(require('./port.json'), 3), 5);",
    }),
  });
  git('update-index', '--skip-worktree', 'port.json');
  write({ 'port.json': '2', 'add.js': add('b + a') });
  git('add', 'add.js');
  write({ 'add.js': add('b - a') });
  expect(await gate('--staged')).toMatchObject({ exitCode: 0 });
  expect(await gate()).toMatchObject({ exitCode: 1, tests: { broken: [{ test: 'adds' }], old: [] } });
});

test('a bound Guard does not pass code outside a sparse checkout', async () => {
  const { gate, git, commit } = repository({ 'gatehouse.yaml': 'guards: { lint: { run: exit 0 } }\n' });
  commit({ 'other/a.js': '' });
  git('sparse-checkout', 'set', 'mine');
  expect(await gate('--base', 'HEAD^', '--no-tests')).toMatchObject({ exitCode: 3 });
});

test('a change to code outside a sparse checkout goes to a person', async () => {
  const { gate, git, commit } = repository(TESTED);
  commit({ 'other/gone.js': '', 'mine/gone.js': '', 'mine/kept.js': '' });
  git('rm', '-q', 'other/gone.js', 'mine/gone.js');
  commit({ 'other/a.js': '' });
  git('sparse-checkout', 'set', 'mine');
  const { exitCode, holds } = await gate('--base', 'HEAD^');
  expect([exitCode, holds[0].findings[0].message]).toEqual([
    3,
    expect.stringContaining('see other/a.js, other/gone.js, outside'),
  ]);
  expect(await gate('--base', 'HEAD^', '--no-tests')).toMatchObject({ exitCode: 0 });
  git('rm', '-q', 'mine/kept.js');
  expect(await gate()).toMatchObject({ exitCode: 0 });
});

const pointer = (id) => `version https://git-lfs.github.com/spec/v1\noid sha256:${id.repeat(32)}\nsize 42\n`;

test('asks for text that LFS has not fetched, and then finds its secret', async () => {
  const { gate, git, write, commit } = repository({ 'old.csv': pointer('01') });
  git('mv', 'old.csv', 'moved.csv');
  commit({ 'gone.key': pointer('02'), 'a.PNG': pointer('03'), 'a.safetensors': pointer('04') });
  git('rm', '-q', 'gone.key');
  write({ 'a.ipynb': pointer('ab') });
  expect(await gate('--base', 'HEAD^')).toMatchObject({
    exitCode: 3,
    found: ['sensitive-data-guard a.ipynb:1', 'sensitive-data-guard gone.key:1'],
  });
  write({ [`.git/lfs/objects/ab/ab/${'ab'.repeat(32)}`]: `\n${FAKE.github}\n` });
  expect((await gate()).found).toEqual(['sensitive-data-stop a.ipynb:2']);
  git('add', '-A');
  expect((await gate('--staged')).found).toEqual(['sensitive-data-stop a.ipynb:2']);
});

test('a file that git overlooks is tested as it is on the disk, if it has no edit', async () => {
  const { gate, git, write, commit } = repository({
    ...TESTED,
    'add.test.js': testFile('add', {
      reads: "assert.ok(require('fs').readFileSync('a.txt', 'utf8') === 'a\\n');",
    }),
  });
  // A checkout would give it other line ends.
  commit({ '.gitattributes': 'a.txt eol=crlf\n', 'a.txt': 'a\n' });
  git('update-index', '--assume-unchanged', 'a.txt');
  write({ 'add.js': add('b + a') });
  expect(await gate()).toMatchObject({ exitCode: 0, tests: { old: [] } });
});

test('calls no failure old if the base lacks a file that LFS has not fetched', async () => {
  const { gate, write } = repository({
    ...TESTED,
    'a.png': pointer('ab'),
    'add.test.js': testFile('add', {
      loads: '',
      reads: "assert.ok(require('fs').statSync('a.png').size === 3);",
    }),
  });
  write({ 'a.png': 'longer' });
  expect(await gate()).toMatchObject({ exitCode: 3, tests: { old: [] } });
  write({ [`.git/lfs/objects/ab/ab/${'ab'.repeat(32)}`]: 'one' });
  expect(await gate()).toMatchObject({ exitCode: 1, tests: { broken: [{ test: 'reads' }] } });
});

onPosix(
  'as a pre-commit hook it judges what git will commit, and an approval lets that through',
  async () => {
    const { root, write, run, git, home } = repository({ ...REVIEW, 'b.txt': '' });
    const bin = tempFolder({ gatehouse: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
    chmodSync(join(bin, 'gatehouse'), 0o755);
    cpSync('recipes/pre-commit', join(root, '.git/hooks/pre-commit'));
    const env = { ...process.env, PATH: bin + delimiter + process.env.PATH };
    const commit = (...args) =>
      spawnSync('git', ['commit', '-m', 'Try', ...args], { cwd: root, env, encoding: 'utf8' });
    const idIn = ({ stderr }) => /gatehouse review (\w+) approve/.exec(stderr)?.[1];

    write({ 'auth/a.js': 'b\n', 'b.txt': 'b\n' });
    expect(commit('b.txt').status).toBe(0);
    const first = idIn(commit('-a'));
    expect(idIn(commit('-a'))).not.toBe(first);
    expect((await run('runs')).stdout.match(/Waiting/g)).toHaveLength(1);
    expect((await run('review', first, 'revise', 'No')).exitCode).toBe(2);
    expect((await run('review', first, 'approve')).exitCode).toBe(0);
    write({ 'auth/a.js': 'c\n' });
    expect((await run('review', idIn(commit('-a')), 'decline')).exitCode).toBe(1);
    expect(commit('-a').status).toBe(1);
    write({ 'auth/a.js': 'b\n' });
    expect(commit('auth/a.js').status).toBe(0);
    expect(git('status', '--porcelain')).toBe('');
    expect((await run('runs')).stdout).not.toContain('Waiting');
    expect(existsSync(join(home, 'copies'))).toBe(false);
  },
);

test('a Cog can judge the change, and its call is recorded', async () => {
  const judge = await model('j', ['{"passed": false, "findings": "Too terse.", "signals": {}}']);
  const { gate, write, run } = repository({
    'gatehouse.yaml': JSON.stringify({ cogs: [judge.settings], gates: ['g'] }),
    'specs/guards/clear.yaml':
      'id: clear\nname: C\nextends: default\ncategory: algorithmic\nmethod: cog\nstages: [post_run]\ncheck: It is clear.\n',
    'specs/gates/g.yaml': 'id: g\nname: G\nguards: [clear]\nwhen: always\nthen: pause\n',
  });
  write({ 'a.txt': 'terse\n' });
  expect(await gate()).toMatchObject({ exitCode: 1, found: ['clear a.txt:1', 'g a.txt:1'] });
  expect(judge.prompts()).toEqual([expect.stringContaining('+terse')]);
  expect(JSON.parse((await run('report', '--json')).stdout).cost.calls).toBe(1);
});

test('--approved-by answers a Guard that asks a person, and is not remembered', async () => {
  const { gate, write } = repository({ 'gatehouse.yaml': 'gates: [release-approval]\n' });
  write({ 'a.txt': 'a\n' });
  expect(await gate('--approved-by', 'Ada')).toMatchObject({ exitCode: 0, approved_by: 'Ada' });
  expect(await gate('--approved-by', '')).toMatchObject({ exitCode: 3, outcome: 'waiting' });
});

onPosix('reads odd names, links, modes and converted line ends as git would store them', async () => {
  const lines = {
    'crlf.txt': 'a\r\nb\r\n',
    '.gitattributes': '*.txt text eol=crlf\n',
    'run.sh': '',
    'gone.js': 'a\n',
  };
  const { gate, write, git, root } = repository(lines);
  write({ 'crlf.txt': 'a\r\nc\r\n', 'ü "x"\n.js': 'a\n', 'run.sh': '' });
  chmodSync(join(root, 'run.sh'), 0o755);
  symlinkSync('nowhere', join(root, 'link'));
  rmSync(join(root, 'gone.js'));
  const { files } = await gate('--no-tests');
  expect(files.map(({ path, added, removed }) => [path, added, removed])).toEqual([
    ['crlf.txt', 1, 1],
    ['gone.js', 0, 1],
    ['link', 1, 0],
    ['run.sh', 0, 0],
    ['ü "x"\n.js', 1, 0],
  ]);
  git('add', '-A');
  expect((await gate('--staged', '--no-tests')).files).toEqual(files);
});

test('markdown, annotations and SARIF name lines from the top, and keep outside text inert', async () => {
  const { root, write } = repository({ 'web/gatehouse.yaml': REVIEW['gatehouse.yaml'] });
  const many = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`web/auth/${at}.js`, '']));
  write({ ...many, 'web/package.json': '{\n"dependencies":{"@all":"<b>\\n::error::x"}}' });
  const [comment, sarif] = ['comment', 'sarif'].map((name) => join(root, '.git', name));
  const args = [
    'gate',
    '--no-tests',
    '--format',
    'github',
    `--write=markdown=${comment}`,
    `--write=sarif=${sarif}`,
  ];
  const { stdout, exitCode } = await gatehouse(join(root, 'web'), args);
  expect(exitCode).toBe(3);
  expect(stdout).toMatch(/^::warning file=web\/package.json,line=2,.*@all <b>%0A::error::x/m);
  const markdown = readFileSync(comment, 'utf8');
  const screen = markdown.split('<details>')[0];
  expect(screen).toMatch(/### 👀 Gatehouse: Needs a person[^]*and 195 more[^]*`web\/package.json:2`/);
  expect(screen.split('\n').length).toBeLessThan(30);
  expect(markdown).not.toMatch(/@all|<b>/);
  expect(JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results.at(-1)).toMatchObject({
    ruleId: 'dependency-review',
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'web/package.json' }, region: { startLine: 2 } } },
    ],
  });
});

test("decide --commits tries today's rule, with today's script, on past commits", async () => {
  const { commit, write, run } = repository({ 'notes.txt': 'old TODO\n' });
  commit({ 'notes.txt': 'old TODO\nfine\n' }, 'Fine');
  commit({ 'notes.txt': 'old TODO\nfine\nnew TODO\n', 'go.mod': 'require x.test/a v1.0.0\n' }, 'Noisy');
  const decide = async (gate) => JSON.parse((await run('decide', gate, '--commits', '2', '--json')).stdout);
  expect(await decide('dependency-review')).toMatchObject({
    commits: 2,
    held: [{ title: 'Noisy', findings: [{ path: 'go.mod' }] }],
  });
  expect(await decide('low-confidence-review')).toMatchObject({
    held: [],
    unknown: 2,
    missing: ['confidence-guard'],
  });
  write({
    'tools/todo.js': "console.log(JSON.stringify({ todo: require('./count')() > 1 }));\n",
    'tools/count.js':
      "module.exports = () => require('fs').readFileSync('notes.txt', 'utf8').split('TODO').length - 1;\n",
    'gatehouse.yaml': 'guards: { todo: { run: node tools/todo.js } }\n',
    'specs/guards/todo.yaml':
      'id: todo\nname: T\nextends: default\ncategory: algorithmic\nstages: [post_run]\ncheck: C\nsignals: [{ name: todo }]\n',
    'specs/gates/g.yaml': 'id: g\nname: G\nguards: [todo]\nwhen: todo\nthen: stop\n',
  });
  expect(await decide('g')).toMatchObject({ held: [{ title: 'Noisy', action: 'stop' }], unknown: 0 });
});

test('finds a secret that only the commits of a branch hold', async () => {
  const old = `const key = '${FAKE.stripe}';\n`;
  const { gate, run, commit, git, write } = repository({ 'old.js': old });
  const branch = async () => {
    const { outcome, holds, unchecked } = await gate('--no-tests', '--base', 'start');
    return {
      outcome,
      unchecked,
      said: holds.flatMap(({ findings }) => findings.map(({ path, message }) => `${path} ${message}`)),
    };
  };
  const said = () => [
    `key.js has a secret (github) in commit ${git('rev-parse', 'leak').slice(0, 10)}. Rewrite the history without it, or revoke the secret.`,
  ];
  git('branch', 'start');
  commit({ 'key.js': `const key = '${FAKE.github}';\n`, 'old.js': `${old}// More.\n` });
  git('branch', 'leak');
  expect((await branch()).said).toEqual(['key.js adds a secret (github).']);
  git('rm', 'key.js');
  write({ 'old.js': old });
  expect(await branch()).toMatchObject({ outcome: 'stopped', said: said() });
  commit({});
  expect(await branch()).toMatchObject({ outcome: 'stopped', said: said() });
  expect((await run('gate', '--base', 'start')).stdout).toMatch(/Stopped\s*$/);

  // Now a merge adds it.
  git('checkout', '-qb', 'side', 'start');
  commit({ 'side.txt': '' });
  git('checkout', '-qb', 'merged', 'start');
  git('merge', '--no-ff', '--no-commit', 'side');
  commit({ 'key.js': `const key = '${FAKE.github}';\n` });
  git('branch', '-f', 'leak');
  git('rm', 'key.js');
  commit({});
  expect((await branch()).said).toEqual(said());

  git('checkout', '-qb', 'message', 'start');
  git('commit', '--allow-empty', '-qm', `Fix: the key\n\nUse ${FAKE.github}`);
  git('branch', '-f', 'leak');
  expect((await branch()).said).toEqual([said()[0].replace('key.js', 'commit message')]);
});

test('from a folder of a package with no settings, every package that the change touches is tested', async () => {
  const inside = (folder) => Object.entries(TESTED).map(([path, text]) => [`${folder}/${path}`, text]);
  const other = { 'b/add.test.js': testFile('add', { sums: 'assert.strictEqual(it.add(2, 3), 5);' }) };
  const files = Object.fromEntries([...inside('a'), ...inside('b')]);
  const { root, write } = project({ ...files, ...other, 'a/src/notes.txt': '' });
  write({ 'b/add.js': add('a - b') });
  const { exitCode, stdout } = await gatehouse(join(root, 'a/src'), ['gate']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/breaks 1 test\n.* sums: /)]);
});

test('a package is also tested by those that are built on it', async () => {
  const manifest = (name, dependencies) =>
    JSON.stringify({ name, dependencies, scripts: { test: RUN_TESTS } });
  const { root, write } = project({
    'a/package.json': manifest('a'),
    'a/add.js': add('a + b'),
    'a/add.test.js': testFile('add', { loads: '' }),
    'b/package.json': manifest('b', { a: 'file:../a' }),
    'b/sum.test.js': testFile('../a/add', { sums: 'assert.strictEqual(it.add(2, 3), 5);' }),
  });
  write({ 'a/add.js': add('a - b') });
  const { exitCode, stdout } = await gatehouse(join(root, 'a'), ['gate']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/breaks 1 test\n.* sums: /)]);
});

test('code whose tests cannot start here needs a person, and prose beside them does not', async () => {
  const { root, write } = project({ 'web/package.json': '{"scripts":{"test":"no-such-runner"}}' });
  write({ 'web/README.md': 'Words.' });
  expect((await gatehouse(root, ['gate'])).exitCode).toBe(0);
  write({ 'web/add.js': add('a - b') });
  const { exitCode, stdout } = await gatehouse(root, ['gate']);
  expect([exitCode, stdout]).toEqual([3, expect.stringContaining('The tests in web/ were not run')]);
  expect((await gatehouse(root, ['gate', '--no-tests'])).exitCode).toBe(0);
});

test('an old failure in a loop goes to a person only if the change may have swapped its rows', async () => {
  const source = (wrong, one = '1') => `exports.ok = (n) => n !== ${wrong};\nexports.one = () => ${one};\n`;
  const { gate, write } = repository({
    'package.json': TESTED['package.json'],
    'rows.js': source(7),
    'rows.test.js': testFile('rows', {
      one: 'assert.ok(it.one());',
      rows: 'for (const n of [5, 7]) assert.ok(it.ok(n));',
    }),
  });
  write({ 'rows.js': source(7, '2') });
  expect(await gate()).toMatchObject({ exitCode: 0, notes: [{ why: 'old' }] });
  write({ 'rows.js': source(5) });
  const { exitCode, holds } = await gate();
  expect([exitCode, holds[0].findings[0].message]).toEqual([3, expect.stringContaining('rows.test.js:5')]);
});

test('a new token in a doc waits for an answer, and one that the base had does not', async () => {
  const key = (length) => `API_KEY=${noise(length)}\n`;
  const { gate, write, run } = repository({ 'docs/old.md': key(30) });
  write({ 'README.md': key(30) + key(31) });
  const verdict = await gate();
  expect(verdict).toMatchObject({ exitCode: 3, found: ['possible-secret-review README.md:2'] });
  expect(JSON.stringify(verdict)).not.toContain(noise(31));
  await run('review', verdict.run, 'approve');
  expect((await gate()).exitCode).toBe(0);
});

test('names the files that are too large for a Guard to read', async () => {
  const { gate, write } = repository({ '.gitignore': '.env\n' });
  const padding = `// ${'a '.repeat(2 ** 19)}\n`;
  write({ 'big.js': padding, '.env': padding });
  expect((await gate('--no-tests')).unchecked.slice(1).sort()).toEqual([
    'Too large for honest-pass-guard to read: big.js.',
    'Too large for sensitive-data-guard to read: .env.',
  ]);
});

test('an old failure that asks for something else is in doubt, unless it does so by chance', async () => {
  const source = (wrong) => `exports.ok = (n) => n !== ${wrong};\n`;
  const { gate, write, commit } = repository({
    'package.json': TESTED['package.json'],
    'rows.js': source(7),
    'each.js': 'module.exports = (rows, check) => rows.forEach(check);\n',
    'rows.test.js': testFile('rows', {
      loads: 'assert.ok(it);',
      rows: "require('./each')([5, 7], (n) => assert.ok(it.ok(n), `ok(${n}) = false`));",
    }),
  });
  write({ 'rows.js': source(5) });
  expect((await gate()).exitCode).toBe(3);
  const rows = 'for (const n of [Math.round(Math.random() * 1e5)]) assert.fail(`ok(${n}) = false`);';
  commit({ 'rows.test.js': testFile('rows', { loads: 'assert.ok(it);', rows }) });
  write({ 'other.js': '' });
  expect((await gate()).exitCode).toBe(0);
});

test('noise in a message does not make another row chance', async () => {
  const check =
    'const check = (n) => assert.ok(it.ok(n), `ok(${n}) = false, ${Math.random().toString(36).slice(2, 6)}`);';
  const { gate, write } = repository({
    'package.json': TESTED['package.json'],
    'rows.js': 'exports.ok = (n) => n !== 7;\n',
    'rows.test.js': `${testFile('rows', { loads: 'assert.ok(it);', rows: '[5, 7].forEach(check);' })}\n${check}\n`,
  });
  write({ 'rows.js': 'exports.ok = (n) => n !== 5;\n' });
  expect((await gate()).exitCode).toBe(3);
});
