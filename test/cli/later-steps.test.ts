// A step of the test command that failed before the change must not hide what the change does to the later ones.
import { describe, expect, test } from 'vitest';
import which from 'which';
import { add, agent, BUGGY, FIX, loop, testFile } from '../support/loop';
import { writes } from '../support/slow-suite';

const FILES = {
  'old.test.js': testFile('add', { 'long broken': 'assert.fail("unrelated");' }),
  'zero.test.js': testFile('add', { 'keeps zero': 'assert.strictEqual(it.add(0, 0), 0);' }),
  'lint.js': "console.log('notes.txt:1: an old finding'); process.exit(1);\n",
  'build.js': "console.log('no compiler'); process.exit(1);\n",
  'covered.js': "require('./add.test'); process.on('exit', () => { process.exitCode = 1; });\n",
  'sane.js': "process.exitCode = require('./add').add(1, 1) === 2 ? 0 : 1;\n",
  'unread-lint.js': "console.log('untidy'); process.exit(1);\n",
  'notes.txt': 'x\n',
  'package.json': JSON.stringify({
    scripts: { pretest: 'node lint.js', test: 'node --test zero.test.js', 'test:sane': 'node sane.js' },
  }),
  'a/package.json': '{"scripts":{"test":"node --test"}}',
  'a/a.test.js': "require('../old.test');\n",
  'b/package.json': '{"scripts":{"test":"node --test"}}',
  'b/b.test.js': "require('../zero.test');\n",
  Makefile:
    'hides:\n\tnode --test add.test.js old.test.js\n\tnode --test zero.test.js\nlast:\n\tnode --test zero.test.js\n\tnode --test old.test.js\n',
};
const TWO_RUNS = 'node --test add.test.js old.test.js && node --test zero.test.js';
const lacksMake = !which.sync('make', { nothrow: true });

describe('gate', () => {
  async function gate(command, sum) {
    const it = loop([], { files: { ...BUGGY, ...FIX, ...FILES }, test: command });
    it.write({ 'add.js': add(sum) });
    const { exitCode, end } = await it.cli('gate');
    const found = end.holds.flatMap(({ findings }) => findings.map(({ message }) => message));
    return { exitCode, found, old: end.notes.length };
  }

  test.each([
    TWO_RUNS,
    'npm test',
    'cd a && npm test && cd ../b && npm test',
    'node lint.js && node --test zero.test.js || exit 1',
    'node lint.js && node --test old.test.js && node --test zero.test.js',
  ])('finds a test that breaks behind an old failure: %s', async (command) => {
    expect(await gate(command, '(a + b) || 1')).toMatchObject({
      exitCode: 1,
      found: [expect.stringContaining('keeps zero')],
    });
    expect(await gate(command, 'b + a')).toMatchObject({ exitCode: 0, found: [] });
  });

  test('asks nobody about tests that cannot run when only prose has changed', async () => {
    const it = loop([], { files: { ...BUGGY, ...FILES }, test: 'node build.js && node --test' });
    it.write({ 'README.md': 'Adds.\n' });
    expect(await it.cli('gate')).toMatchObject({ exitCode: 0 });
  });

  test('believes the runner, where a script exits with 0 whatever it reports', async () => {
    const command = 'node --test old.test.js zero.test.js || exit 0';
    expect(await gate(command, '(a + b) || 1')).toMatchObject({ exitCode: 1, old: 1 });
    expect(await gate(command, 'b + a')).toMatchObject({ exitCode: 0, old: 1 });
  });

  test('counts once a failure of the last step', async () => {
    const command = 'node --test add.test.js && node --test zero.test.js && node --test old.test.js';
    expect(await gate(command, 'b + a')).toEqual({ exitCode: 0, found: [], old: 1 });
  });

  test('goes on after tests that pass but fail their step, as for too little coverage', async () => {
    const command = 'node covered.js test && node --test zero.test.js';
    expect(await gate(command, '(a + b) || 1')).toMatchObject({ exitCode: 1 });
  });

  test('finds a coverage threshold that is newly missed beside an old failure', async () => {
    const missed = 'ERROR: Coverage for lines (50%) does not meet global threshold (90%)';
    const measured = `require('./old.test');
      process.on('exit', () => require('./add').unused && console.log('${missed}'));`;
    const it = loop([], { files: { ...BUGGY, ...FIX, ...FILES, 'c.js': measured }, test: 'node c.js' });
    it.write({ 'add.js': `${add('a + b')}exports.unused = () => 1;\n` });
    const { exitCode, end } = await it.cli('gate');
    expect([exitCode, end.holds[0].findings[0].message]).toEqual([1, expect.stringContaining(missed)]);
  });

  test('does not take a new failure of the first step for the old one of the last', async () => {
    const command = 'node sane.js && node --test add.test.js && node build.js';
    expect(await gate(command, 'a - b')).toMatchObject({ exitCode: 1, old: 0 });
  });

  test.each([
    ['node --test old.test.js && node sane.js', 3],
    ['node --test old.test.js && some-checker', 3],
    ['node --test old.test.js', 3],
    ['node --test old.test.js zero.test.js && nyc report && codecov', 0],
    ['node --test old.test.js zero.test.js && npm run test:sane', 0],
    ['node --test add.test.js && node build.js', 0],
    ['node unread-lint.js && node --test add.test.js', 0],
    ...(process.platform === 'win32'
      ? []
      : [['for f in old zero; do node --test $f.test.js || exit 1; done', 3]]),
  ])('a sound change under `%s` exits with %d', async (command, exitCode) => {
    expect(await gate(command, 'b + a')).toMatchObject({ exitCode });
  });

  test('asks a person when the runner stops at an old failure', async () => {
    expect(await gate('node old.test.js --bail', 'b + a')).toMatchObject({
      exitCode: 3,
      found: ['An old failure may keep some tests from running.'],
    });
  });

  test('asks a person when the build that the tests need has long been failing', async () => {
    expect(await gate('node build.js && node --test zero.test.js', 'b + a')).toMatchObject({
      exitCode: 3,
      found: ['An old failure may keep `node --test zero.test.js` from running.'],
    });
  });

  test('does not take the output of a script for that of the runner after it', async () => {
    expect(await gate('node old.test.js && node --test zero.test.js', 'b + a')).toMatchObject({
      exitCode: 3,
    });
  });

  test.skipIf(lacksMake)('asks a person about the rest of a recipe, if make is installed', async () => {
    expect(await gate('make hides', '(a + b) || 1')).toMatchObject({
      exitCode: 3,
      found: ['An old failure may keep `node --test zero.test.js` from running.'],
    });
    expect(await gate('make last', 'b + a')).toMatchObject({ exitCode: 0, old: 1 });
  });
});

describe('run', () => {
  const files = { ...BUGGY, ...FILES };

  test.each([
    [TWO_RUNS, ['--only', 'adds']],
    [TWO_RUNS, ['Mend "adds"', '--no-plan']],
    ['node lint.js && node --test', ['--only', 'adds']],
  ])('sends back a fix that breaks a test behind an old failure: %s %s', async (command, args) => {
    const cog = agent('c', writes('Math.max(a, b) + 2', 'a + b'));
    const run = await loop([cog], { files, test: command }).run(...args);
    expect([run.exitCode, run.states]).toEqual([0, ['c progress', 'c resolved']]);
    expect(cog.prompts()[1]).toContain('keeps zero');
  });

  test.skipIf(lacksMake)(
    'holds a pass that the rest of a recipe never saw, if make is installed',
    async () => {
      const run = await loop([agent('c', [{ write: FIX }])], { files, test: 'make hides' }).run(
        '--only',
        'adds',
      );
      expect(run.exitCode).toBe(3);
      expect(run.end.reason).toMatch(/kept `node --test zero.test.js` from.*long broken/);
    },
  );
});

test('a run asks a person when an old failure may have stopped a CTest program', async () => {
  const programs = `const sum = require('./add').add(2, 3) === 5 ? '   Passed' : '***Failed';
console.log('1/2 Test #1: old ....***Failed  0.01 sec\\nold.c:3: wrong');
console.log('2/2 Test #2: sums ....' + sum + '  0.01 sec\\n50% tests passed, 1 tests failed out of 2');
process.exitCode = 8;\n`;
  const files = { 'add.js': add('a - b'), 'programs.js': programs };
  const it = loop([agent('c', [{ write: FIX }])], { files, test: 'node programs.js' });
  const { exitCode, events } = await it.run('--only', 'sums');
  expect([exitCode, JSON.stringify(events)]).toEqual([
    3,
    expect.stringContaining('keep the rest of old from'),
  ]);
});
