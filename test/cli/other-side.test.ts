// A failure is excused only if the code from before the change really has it.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { gatehouse } from '../support/cli';
import { add, agent, BUGGY, FIX, loop, PATIENT, testFile } from '../support/loop';
import { project, tempFolder } from '../support/project';

const GREEN = { ...BUGGY, ...FIX };
const gate = async ({ root }, ...args) =>
  JSON.parse((await gatehouse(root, ['gate', '--json', ...args])).stdout);

describe('ignored files that the change writes under test', () => {
  const files = {
    '.gitignore': 'state.json\n',
    'state.test.js': testFile('add', { clean: "assert.ok(!require('fs').existsSync('state.json'));" }),
  };
  const SPOILS = { 'add.js': `${FIX['add.js']}require('fs').writeFileSync('state.json', '{}');\n` };

  test('do not make the base fail for gate', async () => {
    const it = loop([agent('c', [])], { files: { ...GREEN, ...files } });
    it.write(SPOILS);
    expect(await gate(it)).toMatchObject({ outcome: 'failed' });
  });

  test('nor the starting code for --only', async () => {
    const it = loop([agent('c', [{ write: SPOILS }, { write: FIX }])], { files: { ...BUGGY, ...files } });
    await it.run('--only', 'adds');
    expect(it.read('add.js')).toBe(FIX['add.js']);
  });
});

test('the base has all of a shared folder in which the change edits one file', async () => {
  const sums = "assert.strictEqual(require('./data/a.json') + require('./data/b.json'), 3);";
  const files = {
    ...GREEN,
    'data/a.json': '1',
    'data/b.json': '2',
    'data.test.js': testFile('add', { sums }),
  };
  const it = loop([agent('c', [])], { files, share: ['data/'] });
  it.write({ 'data/a.json': '5' });
  expect(await gate(it)).toMatchObject({ outcome: 'failed' });
  expect([it.status(), it.read('data/a.json')]).toEqual([' M data/a.json\n', '5']);
  it.write({ 'data/a.json': '1\n' });
  expect(await gate(it)).toMatchObject({ outcome: 'passed' });
});

test("a submodule's new commit breaks a test, which is in doubt once the old commit is lacking", async () => {
  const it = loop([agent('c', [])], {
    files: { ...GREEN, 'add.js': "module.exports = require('./lib/add');\n" },
  });
  it.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', project(FIX).root, 'lib');
  it.git('commit', '-qm', 'Add the library');
  it.write({ 'lib/add.js': BUGGY['add.js'] });
  it.git('-C', 'lib', '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-qam', 'Subtract');
  expect(await gate(it)).toMatchObject({ tests: { broken: [{ test: 'adds' }] } });
  const old = it.git('rev-parse', 'HEAD:lib').trim();
  rmSync(join(it.root, '.git/modules/lib/objects', old.slice(0, 2), old.slice(2)));
  vi.stubEnv('GATEHOUSE_HOME', tempFolder());
  expect(await gate(it)).toMatchObject({ notes: [], tests: { old: [], unsure: [{ test: 'adds' }] } });
});

test('a test that fails once, by chance, does not undo a fix for --only', async () => {
  const mark = JSON.stringify(join(tempFolder(), 'ran'));
  const once = `const fs = require('fs'); const ran = fs.existsSync(${mark}); fs.writeFileSync(${mark}, ''); assert.ok(ran);`;
  const it = loop([agent('c', [{ write: FIX }])], {
    files: { ...BUGGY, 'coin.test.js': testFile('add', { once }) },
  });
  expect((await it.run('--only', 'adds')).states).toEqual(['c resolved']);
});

describe('gate with test_in_place', () => {
  test("does not judge a killed run's attempt as the user's work", async () => {
    const mark = join(tempFolder(), 'testing');
    const hangs = `${add('0')}require('fs').writeFileSync(${JSON.stringify(mark)}, ''); setTimeout(() => {}, 20_000);\n`;
    const it = loop([agent('c', [{ write: { 'add.js': hangs } }])], { test_in_place: true });
    const running = it.start('run');
    await vi.waitFor(() => expect(existsSync(mark)).toBe(true), PATIENT);
    running.kill('SIGKILL');
    await running;
    expect(await gate(it, '--no-tests')).toMatchObject({ size: { files: 0 } });
    expect(it.status()).toBe('');
  });

  test("leaves the user's work in the project when its tests pass", async () => {
    const log = join(tempFolder({ log: '' }), 'log');
    const logs = `require('fs').appendFileSync(${JSON.stringify(log)}, require('fs').existsSync('mine.js') + ' ');`;
    const files = { ...GREEN, 'log.test.js': testFile('add', { logs }) };
    const it = loop([agent('c', [])], { files, test_in_place: true });
    it.write({ 'mine.js': '// mine\n' });
    expect(await gate(it)).toMatchObject({ outcome: 'passed' });
    expect(readFileSync(log, 'utf8')).toBe('true ');
  });
});

test('a file committed with CRLF keeps it under core.autocrlf, for gate and on a branch', async () => {
  const crlf = (expression) => `// one\n${add(expression)}`.replaceAll('\n', '\r\n');
  const it = loop([agent('c', [{ write: { 'add.js': crlf('a + b') } }])], {
    files: { ...BUGGY, 'add.js': crlf('a - b') },
  });
  it.git('config', 'core.autocrlf', 'true');
  expect((await it.run('--branch', 'fix')).of('notice')).toEqual([]);
  expect(it.git('show', 'fix:add.js')).toBe(crlf('a + b'));
  it.write({ 'add.js': crlf('a + b') });
  expect(await gate(it, '--no-tests')).toMatchObject({ size: { added: 1, removed: 1 } });
});

describe('a broken test is not excused', () => {
  const turns = [{ write: { 'add.js': add('Math.max(a, b) + 2') } }, { write: FIX }];
  const ZERO = 'assert.strictEqual(it.add(0, 0), 0);';

  test.each([[['--only', 'adds']], [['Mend the sum', '--no-plan']]])(
    'by an old failure of the same name in another file, with %j',
    async (args) => {
      const files = {
        ...BUGGY,
        'a.test.js': testFile('add', { works: ZERO }),
        'b.test.js': testFile('add', { works: 'assert.fail("old");' }),
      };
      const it = loop([agent('c', turns)], { files });
      await it.run(...args);
      expect(it.read('add.js')).toBe(FIX['add.js']);
    },
  );

  test('because it cannot run by itself', async () => {
    const tests = { first: 'global.ready = true;', second: `assert.ok(global.ready); ${ZERO}` };
    const it = loop([agent('c', turns)], { files: { ...BUGGY, 'order.test.js': testFile('add', tests) } });
    await it.run('--only', 'adds');
    expect(it.read('add.js')).toBe(FIX['add.js']);
  });
});

test('a new failing test is not old because its build lies in the project', async () => {
  const build = `node -e "fs.cpSync('src', 'dist', { recursive: true })"`;
  const files = {
    '.gitignore': 'dist/\n',
    'src/add.js': FIX['add.js'],
    'src/add.test.js': BUGGY['add.test.js'],
  };
  const it = loop([agent('c', [])], { files, test: `${build} && cd dist && node --test` });
  const failing = testFile('add', { 'adds three': 'assert.strictEqual(it.add(1, 1, 1), 3);' });
  it.write({ 'src/three.test.js': failing, 'dist/three.test.js': failing });
  expect(await gate(it)).toMatchObject({ outcome: 'failed', tests: { added: [{ test: 'adds three' }] } });
});

test("a pass that rests on an agent's edit beside the repository waits for a person", async () => {
  const library = `../${basename(tempFolder({ 'index.js': BUGGY['add.js'] }))}/index.js`;
  const uses = `exports.add = require('${library}').add;\n`;
  const write = { [library]: FIX['add.js'], 'add.js': `${uses}exports.sum = exports.add;\n` };
  const { end } = await loop([agent('c', [{ write }])], { files: { ...BUGGY, 'add.js': uses } }).run();
  expect([end.outcome, end.reason]).toEqual(['waiting', expect.stringContaining(`changed in ${library}`)]);
});
