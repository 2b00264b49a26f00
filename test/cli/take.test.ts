import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { add, agent, BUGGY, FIX, loop, testFile } from '../support/loop';
import { tempFolder } from '../support/project';
import { FAKE } from '../support/secrets';

const TWO_BUGS = {
  ...BUGGY,
  'two.js': 'exports.two = 1;\n',
  'two.test.js': testFile('two', { 'is two': 'assert.strictEqual(it.two, 2);' }),
};
const take = async ({ root }, ...args) => {
  const { exitCode, stdout } = await gatehouse(root, ['take', ...args, '--json']);
  return { exitCode, ...JSON.parse(stdout) };
};

test('takes the last kept step or one attempt, beside newer work, and can be undone', async () => {
  const cog = agent('c', [{ write: FIX }, { write: { 'two.js': 'exports.two = 3;\n' } }]);
  const tally = join(tempFolder(), 'tally');
  const counting = { 'count.test.js': `require('fs').appendFileSync(${JSON.stringify(tally)}, '.');` };
  const it = loop([cog], { files: { ...TWO_BUGS, ...counting }, limits: { attempts: 2 } });
  const { run, outcome } = (await it.run()).end;
  expect(outcome).toBe('unresolved');
  it.write({ 'mine.txt': 'mine\n' });

  const best = await take(it, run);
  expect(best).toMatchObject({ exitCode: 0, attempt: 1, files: [{ path: 'add.js' }] });
  expect(best.verdict).toMatchObject({
    outcome: 'passed',
    tests: { fixed: [expect.stringContaining('adds')] },
  });
  expect(it.status()).toBe(' M add.js\n?? mine.txt\n');
  const testRuns = readFileSync(tally, 'utf8');
  expect(await take(it, run)).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('already'),
  });
  await it.cli('undo', run);
  expect(it.status()).toBe('?? mine.txt\n');

  it.write({ 'add.js': add('0') });
  expect(await take(it, run)).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('newer work in add.js'),
  });
  expect(readFileSync(tally, 'utf8')).toBe(testRuns);
  expect((await take(it, run, '--attempt', '2', '--branch', 'half', '--no-tests')).exitCode).toBe(0);
  expect(it.git('diff', '--name-only', 'main', 'half')).toBe('add.js\ntwo.js\n');
  expect(it.read('add.js')).toBe(add('0'));
  expect(await take(it, run, '--attempt', '9')).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('1, 2'),
  });
});

test("takes a waiting run's held change, says what holds it, and ends the run", async () => {
  const it = loop([agent('c', [{ write: FIX }])], { review: ['add.js'] });
  const { run, outcome } = (await it.run()).end;
  expect(outcome).toBe('waiting');
  const { stdout } = await gatehouse(it.root, ['take', run, '--no-tests']);
  expect(stdout).toMatch(/Needs a person[^]*add\.js:1 is changed/);
  expect(it.read('add.js')).toBe(FIX['add.js']);
  expect((await it.cli('review', run, 'approve')).exitCode).toBe(2);
  expect((await it.cli('undo', run)).exitCode).toBe(0);
  expect(it.status()).toBe('');
});

test('never takes what a Gate stopped', async () => {
  const it = loop([agent('c', [{ write: { 'add.js': `${FIX['add.js']}// ${FAKE.github}\n` } }])]);
  const { run } = (await it.run()).end;
  expect(await take(it, run)).toMatchObject({ exitCode: 1, error: expect.stringContaining('kept none') });
  expect(await take(it, run, '--attempt', '1')).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('sensitive-data-stop'),
  });
  expect(it.status()).toBe('');
});

test('nor a kept step that a Gate, which the run never reached, stops now', async () => {
  const gate = 'id: g\nname: G\nguards: [loop-guard]\nwhen: files_changed > 0\nthen: stop\n';
  const files = { ...TWO_BUGS, 'specs/gates/g.yaml': gate };
  const it = loop([agent('c', [{ write: FIX }])], { files, gates: ['g'], limits: { attempts: 1 } });
  const { run } = (await it.run()).end;
  expect(await take(it, run, '--no-tests')).toMatchObject({
    exitCode: 1,
    error: expect.stringContaining('Gate g stops'),
  });
  expect(it.status()).toBe('');
});

test("judges by the run's own test command", async () => {
  const it = loop([agent('c', [{ write: FIX }])], {
    files: TWO_BUGS,
    test: 'exit 0',
    limits: { attempts: 1 },
  });
  const { run } = (await it.run('--test', 'node --test')).end;
  expect((await take(it, run)).verdict.tests).toMatchObject({ fixed: ['adds'], old: [{ test: 'is two' }] });
});
