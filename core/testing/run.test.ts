import { spawnSync } from 'node:child_process';
import { existsSync, statSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../test/support/project';
import { dropStaleBuilds } from './caches';
import { compareTests } from './compare';
import { invocationOf } from './invocation';
import { runTests } from './run';

const run = (root, command, options = {}) =>
  runTests({ root, command, env: process.env, timeoutMs: 100_000, touched: [], ...options });
const lacks = (command) => spawnSync(command, { shell: true }).status !== 0;
const nodeTest = (body) =>
  `const { test } = require('node:test');\nconst assert = require('assert');\n${body}`;

/** Writes a file of the same size, and gives it its old time back. */
function editUnseen(root, path, text) {
  const { atime, mtime } = statSync(join(root, path));
  writeFiles(root, { [path]: text });
  utimesSync(join(root, path), atime, mtime);
}

test.each([
  ['node -e "0"', 'passed'],
  [`node -e "console.log('0 failed, no errors')"`, 'passed'],
  [`node -e "console.log('1..5')"`, 'passed'],
  ['node -e "process.exit(1)"', 'failed'],
  [`node -e "require('./missing')"`, 'failed'],
  ['node --test', 'empty'],
  [`node -e "console.log('0 checks, 0 bad')"`, 'empty'],
  ['no-such-runner', 'broken'],
  ['node no-such-file.js', 'broken'],
  ['npm test', 'broken'],
])('%s is %s', async (command, status) => {
  expect((await run(tempFolder({ 'package.json': '{}' }), command)).status).toBe(status);
});

test("an outer runner's variables do not reach the tests", async () => {
  const root = tempFolder({ 'a.test.js': nodeTest("test('adds', () => assert.equal(3, 5));") });
  const result = await run(root, 'node --test', { env: { ...process.env, NODE_TEST_CONTEXT: 'child-v8' } });
  expect(result).toMatchObject({ status: 'failed', counts: { failed: 1 } });
});

test('a later assertion with the same words is another failure; one that only shifted is not', async () => {
  const fingerprint = async (a, padding = '') => {
    const body = `const a = ${a}, b = 3;\ntest('adds', () => {\nassert.equal(a, 5);\nassert.equal(b, 5);\n});`;
    return (await run(tempFolder({ 'a.test.js': nodeTest(padding + body) }), 'node --test')).fingerprint;
  };
  const first = await fingerprint(3);
  expect(await fingerprint(3, '\n')).toBe(first);
  expect(await fingerprint(5)).not.toBe(first);
});

test('the fingerprint sees the middle of an output that is too long to keep', async () => {
  const script = `const pad = 'some noise\\n'.repeat(60000); console.log(pad + 'got ' + process.argv[2] + '\\n' + pad); process.exitCode = 1`;
  const root = tempFolder({ 'loud.js': script });
  const [a, b] = [await run(root, 'node loud.js 3'), await run(root, 'node loud.js 4')];
  expect(a.output).toBe(b.output);
  expect(a.fingerprint).not.toBe(b.fingerprint);
});

test('a time-out is a failure', async () => {
  const result = await run(tempFolder(), 'node -e "setInterval(() => {}, 1000)"', { timeoutMs: 200 });
  expect(result).toMatchObject({ status: 'failed', timedOut: true, complete: false });
  expect(result.failures[0].assertion).toBe('The tests did not end within 0.2 seconds.');
});

test('only reports written by this run are read', async () => {
  const report = (name) =>
    `<testsuite><testcase name='${name}'><failure message='got 3'/></testcase></testsuite>`;
  const script = `require('fs').writeFileSync('out/new.xml', "${report('new')}"); process.exit(1)`;
  const root = tempFolder({ 'out/old.xml': report('old'), 'check.js': script });
  const { failures } = await run(root, 'node check.js', { report: 'out/*.xml' });
  expect(failures).toMatchObject([{ test: 'new', assertion: 'got 3' }]);
});

describe('watch mode', () => {
  test('a flag inside a package script is dropped, and its hooks still run', async () => {
    const scripts = { pretest: 'mkdir ready', test: 'npm run watch', watch: 'node --test --watch' };
    const root = tempFolder({
      'package.json': JSON.stringify({ scripts }),
      'a.test.js': nodeTest("test('a');"),
    });
    expect(await run(root, 'npm test')).toMatchObject({ status: 'passed', counts: { passed: 1 } });
    expect(existsSync(join(root, 'ready'))).toBe(true);
  });

  test('a real Vitest that is told to watch runs once', async () => {
    const root = tempFolder({ 'a.test.js': "test('adds', () => expect(3).toBe(5));" });
    const result = await run(root, `node "${resolve('node_modules/vitest/vitest.mjs')}" --globals --watch`);
    expect(result).toMatchObject({
      runner: 'vitest',
      timedOut: false,
      failures: [{ test: 'a.test.js > adds' }],
    });
  });

  test.each([
    ['jest --watchAll --ci', 'jest --ci'],
    ['jest --watchAll=false', 'jest --watchAll=false'],
    ['jest -w 2', 'jest -w 2'],
    ['mocha -w test', 'mocha test'],
    ['npx vitest watch', 'npx vitest run'],
  ])('%s runs as %s', (given, command) => {
    expect(invocationOf(tempFolder(), given, {})).toMatchObject({ command, env: { CI: 'true' } });
  });
});

describe('caches', () => {
  test.skipIf(lacks('python3 -V'))('Python sees a same-size edit (needs python3)', async () => {
    const root = tempFolder({ 'shop.py': 'N = 3\n', 'check.py': 'import shop\nassert shop.N == 5\n' });
    const env = { ...process.env, PYTHONDONTWRITEBYTECODE: '' };
    await run(root, 'python3 check.py', { env });
    editUnseen(root, 'shop.py', 'N = 5\n');
    expect((await run(root, 'python3 check.py', { env })).status).toBe('failed');
    expect((await run(root, 'python3 check.py', { env, touched: ['shop.py'] })).status).toBe('passed');
    expect((await run(root, 'python3 -m no_such_runner')).status).toBe('broken');
  });

  test.skipIf(lacks('cargo -V'))(
    'cargo sees a same-size edit, and runs every binary (needs cargo)',
    async () => {
      const source = (n) => `#[test]\nfn adds() { assert_eq!(${n}, 5); }\n`;
      const root = tempFolder({
        'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
        'src/lib.rs': source(3),
        'tests/more.rs': '#[test]\nfn more() { panic!("no") }\n',
      });
      const before = await run(root, 'cargo test');
      editUnseen(root, 'src/lib.rs', source(5));
      const after = await run(root, 'cargo test', { touched: ['src/lib.rs'] });
      expect(compareTests(before, after)).toMatchObject({ fixed: ['adds'], brokeAny: false });
    },
  );

  test.skipIf(lacks('go version'))('Go runs again, and shows a skipped test (needs go)', async () => {
    const source = (body) =>
      `package cart\nimport "testing"\nfunc TestA(t *testing.T) { ${body} }\nfunc TestB(t *testing.T) {}\n`;
    const root = tempFolder({ 'go.mod': 'module shop\n', 'cart/a_test.go': source('t.Error("no")') });
    const before = await run(root, 'go test -vet=off ./...');
    expect(before.failures[0].locations).toEqual([{ file: 'cart/a_test.go', line: 3 }]);
    writeFiles(root, { 'cart/a_test.go': source('t.Skip()') });
    await run(root, 'go test -vet=off ./...');
    const after = await run(root, 'go test -vet=off ./...');
    expect(after.output).not.toContain('(cached)');
    expect(compareTests(before, after).vanished).toContain('shop/cart.TestA');
  });

  test('the classes of a deleted Java source go, and no others', () => {
    const classes = ['Tax.class', 'Tax$1.class', 'Taxi.class'].map(
      (name) => `api/target/classes/shop/${name}`,
    );
    const root = tempFolder(Object.fromEntries(classes.map((path) => [path, ''])));
    dropStaleBuilds(root, ['api/src/main/java/shop/Tax.java', `${classes[2]}/a/b.rs`]);
    expect(classes.filter((path) => existsSync(join(root, path)))).toEqual([classes[2]]);
  });
});

test.skipIf(lacks('python3 -m pytest --version'))(
  'pytest goes on after a failure, unless the command itself has -x (needs pytest)',
  async () => {
    const root = tempFolder({
      'pytest.ini': '[pytest]\naddopts = -x',
      'test_a.py': 'import missing',
      'test_b.py': 'def test_old(): assert 0\ndef test_last(): pass',
    });
    const whole = await run(root, 'python3 -m pytest');
    expect(whole).toMatchObject({ cutShort: false, passed: ['test_b.py::test_last'] });
    expect(await run(root, 'python3 -m pytest -x test_b.py')).toMatchObject({ cutShort: true, passed: [] });
  },
);

test.each([
  ['.venv/bin/pytest', 'shop', true],
  ['.venv/bin/pytest', 'other', false],
  ['pip install . && .venv/bin/pytest', 'shop', false],
  ['make test', 'shop', true],
  ['make test', 'shop', false, '_speedups.so'],
  ['sh scripts/check.sh', 'other', false],
])(
  '`%s` beside an installed copy of %s is sent to the sources: %s',
  (command, installed, isSent, built = '__init__.py') => {
    const root = tempFolder({
      'pyproject.toml': '',
      'src/shop/__init__.py': '',
      [`.venv/lib/python3.12/site-packages/${installed}/__init__.py`]: '',
      [`.venv/lib/python3.12/site-packages/${installed}/${built}`]: '',
    });
    expect(invocationOf(root, command, {}).env.PYTHONPATH).toBe(isSent ? join(root, 'src') : undefined);
  },
);
