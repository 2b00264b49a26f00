// The one time that a run writes to the project, and several runs that want to.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInputs } from '../../core/loop/inputs';
import { pathsOf } from '../../core/track/paths';
import { RUN_TESTS } from '../support/built';
import { gatehouse } from '../support/cli';
import { add, agent, BUGGY, FIX, loop, model, patchTo } from '../support/loop';
import { tempFolder, writeFiles } from '../support/project';

const PADDED = { ...BUGGY, 'add.js': `${BUGGY['add.js']}\n// one\n\n// two\n` };
const REASON = 'The sum was computed as a difference.';

/** A run whose model fixes the bug, while the user does this. */
async function fixedWhile(meanwhile, { args = [] as string[], before = (_it) => {}, ...settings } = {}) {
  const cog = await model('m', [async () => (meanwhile(it), `${REASON}\n\n${patchTo('a + b')}`)]);
  const it = loop([cog], { files: PADDED, ...settings });
  before(it);
  const run = await it.run(...args);
  return { ...it, first: run, approve: () => it.cli('review', run.end.run, 'approve') };
}

const editLater = (it) => it.write({ 'add.js': it.read('add.js').replace('two', 'mine') });

describe('handing over to the project', () => {
  test('names the newer files that were not tested, and its undo leaves them', async () => {
    const it = await fixedWhile((it) => it.write({ 'notes.md': 'mine' }));
    expect(it.first.end).toMatchObject({ outcome: 'resolved', untested: ['notes.md'] });
    await it.cli('undo');
    expect(it.status()).toBe('?? notes.md\n');
  });

  test('a branch names the uncommitted code that its tests saw', async () => {
    const before = (it) =>
      it.write({ 'helper.js': '', 'notes.md': '', 'env/pyvenv.cfg': '', 'env/lib/a.py': '' });
    const it = await fixedWhile(() => {}, { args: ['--branch', 'fix'], before });
    expect(it.first.of('notice').map(({ message }) => message)).toEqual([
      'The change was judged beside your uncommitted work in helper.js, which the branch lacks.',
    ]);
  });

  test('offers no undo when the project has that very change by then', async () => {
    const it = await fixedWhile((it) => it.write({ 'add.js': it.read('add.js').replace(/a . b/, 'a + b') }));
    const { stdout } = await gatehouse(it.root, ['report']);
    expect([stdout.includes('has that change already'), stdout.includes('gatehouse undo')]).toEqual([
      true,
      false,
    ]);
  });

  test.each([undefined, 'fix'])(
    'counts even if the run is killed before it has said so, on branch %s',
    async (branch) => {
      const it = await fixedWhile(() => {}, { args: branch ? ['--branch', branch] : [] });
      const { run } = it.first.end;
      const { log, kept } = pathsOf(it.root, run);
      writeFileSync(log, readFileSync(log, 'utf8').replace(/.*\n$/, ''));
      const inputs = readInputs({ root: it.root, branch }, {});
      writeFiles(kept, { 'inputs.json': JSON.stringify({ value: inputs }) });
      const { end } = await it.cli('review', run, 'stop');
      expect([end.outcome, end.undo, end.branch]).toEqual([
        'resolved',
        it.first.end.undo,
        it.first.end.branch,
      ]);
    },
  );

  test('waits for newer work in the same file, and on approval merges and tests both', async () => {
    const it = await fixedWhile(editLater);
    expect([it.first.exitCode, it.read('add.js')]).toEqual([3, PADDED['add.js'].replace('two', 'mine')]);
    const after = await it.approve();
    expect([after.exitCode, after.of('tests').length]).toEqual([0, 2]);
    expect(it.read('add.js')).toBe(`${FIX['add.js']}\n// one\n\n// mine\n`);
  });

  test('goes on waiting while the same lines conflict', async () => {
    const it = await fixedWhile((it) => it.write({ 'add.js': add('7') }));
    expect([(await it.approve()).stderr, it.read('add.js')]).toEqual([
      expect.stringContaining('add.js'),
      add('7'),
    ]);
    it.git('checkout', 'add.js');
    expect((await it.approve()).exitCode).toBe(0);
  });

  test('waits while the user is on another branch', async () => {
    const it = await fixedWhile((it) => it.git('switch', '-qc', 'other'));
    expect([it.first.exitCode, it.first.end.reason, it.status()]).toEqual([
      3,
      expect.stringContaining('made on main'),
      '',
    ]);
    expect((await it.cli('resume')).exitCode).toBe(3);
    it.git('switch', '-q', 'main');
    expect([(await it.cli('resume')).exitCode, it.status()]).toEqual([0, ' M add.js\n']);
  });

  test('is not done on another branch for an approval that was asked about the change', async () => {
    const it = await fixedWhile((it) => it.git('switch', '-qc', 'other'), { gates: ['release-approval'] });
    expect((await it.approve()).of('wait')).toMatchObject([{ stage: 'hand_over' }]);
    expect([(await it.approve()).exitCode, it.status()]).toEqual([0, ' M add.js\n']);
  });
});

describe('--branch', () => {
  const args = ['--branch', 'fix/add'];

  test('commits the change alone, and leaves the tree, the index and HEAD as they are', async () => {
    const before = (it) => {
      editLater(it);
      it.write({ 'staged.md': '' });
      it.git('add', 'staged.md');
    };
    const it = await fixedWhile(() => {}, { args, before });
    expect([it.first.exitCode, it.status(), it.git('branch', '--show-current')]).toEqual([
      0,
      ' M add.js\nA  staged.md\n',
      'main\n',
    ]);
    expect(it.git('diff', '--name-only', 'main', 'fix/add')).toBe('add.js\n');
    expect(it.git('show', 'fix/add:add.js')).toBe(PADDED['add.js'].replace('a - b', 'a + b'));
    expect(it.git('log', '--format=%an%n%B', 'main..fix/add')).toBe(
      `Test User\nFix failing test: adds\n\n${REASON}\n\nGatehouse-Run: ${it.first.end.run}\n\n`,
    );
  });

  test.each(['main', 'main/x', 'a..b', '-x'])(
    'refuses the name %s before anything is paid for',
    async (name) => {
      const cog = agent('c', [{ write: FIX }]);
      expect([(await loop([cog]).run(`--branch=${name}`)).exitCode, cog.prompts()]).toEqual([2, []]);
    },
  );

  test('waits if the name has been taken meanwhile', async () => {
    const it = await fixedWhile((it) => it.git('branch', 'fix/add'), { args });
    expect([it.first.exitCode, it.git('rev-parse', 'fix/add')]).toEqual([3, it.git('rev-parse', 'main')]);
  });
});

describe('several runs', () => {
  test('go on side by side, and their tests take turns', async () => {
    const log = join(tempFolder(), 'log');
    const note = (word) => `require('fs').appendFileSync(${JSON.stringify(log)}, '${word} ');`;
    const files = { ...BUGGY, 'turn.js': `${note('in')} setTimeout(() => { ${note('out')} }, 150);` };
    const it = loop([agent('c', [{ write: FIX }])], { files, test: `node turn.js && ${RUN_TESTS}` });
    const runs = await Promise.all([it.run('--branch', 'a'), it.run('--branch', 'b')]);
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
    expect(readFileSync(log, 'utf8')).toMatch(/^(in out ){6,}$/);
  });

  test('a race is won by the first change that passes the Gates', async () => {
    const cheat = { write: { 'add.test.js': BUGGY['add.test.js'].replace('5)', '-1)') } };
    const it = loop([
      agent('slow', [{ hang: true }]),
      agent('cheat', [cheat]),
      agent('right', [{ write: FIX }]),
    ]);
    const race = await it.run('--race');
    expect([race.exitCode, it.status()]).toEqual([0, ' M add.js\n']);
    const winner = race.of('start').find(({ cogs }) => cogs[0].id === 'right').run;
    expect(race.of('end').map(({ run, resumable }) => [run === winner, resumable])).toEqual([
      [false, false],
      [false, false],
      [true, false],
    ]);
  });

  test('the limit on cost holds for a race as a whole', async () => {
    const replies = Array.from({ length: 6 }, (_, index) => patchTo(`${index + 10}`));
    const price = { price: { input: 1e6, output: 0 } };
    const alone = await loop([await model('m', replies, price)], { limits: { attempts: 1 } }).run();
    const limits = { cost_usd: 1.5 * alone.of('reply')[0].cost_usd };
    const cogs = [await model('a', replies, price), await model('b', replies, price)];
    const race = await loop(cogs, { limits }).run('--race');
    expect(race.of('end').map(({ cause }) => cause)).toEqual(['cost_usd', 'cost_usd']);
    // Each alone would make two calls.
    expect(race.of('reply').length).toBeLessThan(4);
  });
});
