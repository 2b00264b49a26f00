import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runsFolder } from '../../core/track/paths';
import { openWorkspace } from '../../core/workspace/workspace';
import { storeFolder } from '../../core/workspace/store/store';
import { gatehouse } from '../support/cli';
import { project } from '../support/project';

/** The run that 0.1.0 resolved, with its first and its last checkpoint. */
const OLD = { run: '5e7fcd857d', from: '867c2efc', to: 'a7ecdf89' };

async function changed(root, work, options?) {
  const workspace = await openWorkspace(root);
  const from = (await workspace.snapshot({ origin: 'run', run: options?.run })).id;
  work();
  const change = { from, to: (await workspace.snapshot({ origin: 'run', run: options?.run })).id };
  return { change, point: options?.undoes && (await workspace.addUndo(change, options)) };
}

function recordOldRun(root) {
  mkdirSync(runsFolder(root), { recursive: true });
  cpSync('test/fixtures/record-format-1', runsFolder(root), { recursive: true });
}

test("in a package, takes back the repository's turns and its own runs, latest first", async () => {
  const { root: top, write, read } = project({ 'pkg/gatehouse.yaml': '', 'pkg/a': 'a', shared: 's' });
  const root = join(top, 'pkg');
  const undo = (...args) => gatehouse(root, ['undo', ...args]);
  recordOldRun(root);
  await changed(top, () => write({ 'pkg/a': 'run' }), {
    run: OLD.run,
    undoes: { kind: 'run', label: 'the run' },
  });
  await changed(top, () => write({ shared: 'turn' }), { undoes: { kind: 'turn', label: 'the turn' } });
  await changed(top, () => write({ other: 'other' }), {
    run: 'other',
    undoes: { kind: 'run', label: 'not ours' },
  });

  const { files, undo: point } = JSON.parse((await undo('--json')).stdout);
  expect([files, read('shared'), read('pkg/a')]).toEqual([
    [{ path: '../shared', change: 'modified' }],
    's',
    'run',
  ]);
  write({ 'pkg/a': 'mine' });
  expect(await undo()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/undo the run.*newer work in a\./),
  });
  write({ 'pkg/a': 'run' });
  expect((await undo(OLD.run.slice(0, 3))).stdout).toMatch(/^Undid the run\.\nmodified a\nTo take this back/);
  expect([(await undo()).exitCode, (await undo(OLD.run)).exitCode, (await undo('nope')).exitCode]).toEqual([
    1, 1, 2,
  ]);
  await undo(point);
  expect([read('shared'), read('pkg/a'), read('other')]).toEqual(['turn', 'a', 'other']);
});

test('takes back a run that 0.1.0 resolved, once', async () => {
  const { root, write, read } = project({ a: 'a' });
  recordOldRun(root);
  const { change } = await changed(root, () => write({ a: 'fixed', added: '' }), { run: OLD.run });
  for (const side of ['from', 'to']) {
    const fileOf = (id) => storeFolder(root).path('checkpoints', `${id}.json`);
    writeFileSync(
      fileOf(OLD[side]),
      readFileSync(fileOf(change[side]), 'utf8').replace(change[side], OLD[side]),
    );
  }
  write({ a: 'mine', later: 'later' });
  expect((await gatehouse(root, ['undo'])).exitCode).toBe(1);
  write({ a: 'fixed' });
  expect((await gatehouse(root, ['undo'])).stdout).toContain(`Undid run ${OLD.run}.`);
  expect([read('a'), read('later'), existsSync(join(root, 'added'))]).toEqual(['a', 'later', false]);
  expect((await gatehouse(root, ['undo', OLD.run])).stderr).toContain('Already undone');
});

test('a restore prints its undo, unless it restored nothing', async () => {
  const { root, write, read } = project({ a: 'a' });
  await gatehouse(root, ['checkpoint', 'create', 'start']);
  const restore = async () => (await gatehouse(root, ['checkpoint', 'restore', 'start'])).stdout;
  expect(await restore()).not.toContain('undo');
  write({ a: 'edited' });
  const command = /To undo: gatehouse (.*)/.exec(await restore())[1];
  write({ later: 'later' });
  expect((await gatehouse(root, command.split(' '))).stdout).toContain('Undid restoring “start”.');
  expect([read('a'), read('later')]).toEqual(['edited', 'later']);
});

async function committedOnBranch() {
  const made = project({ a: 'a', b: 'b' });
  const { root, write, git } = made;
  await changed(root, () => write({ a: 'one' }), { undoes: { kind: 'turn', label: 'turn 1' } });
  git('commit', '-qam', 'One');
  const work = () => {
    git('switch', '-qc', 'feat');
    write({ b: 'two' });
    git('commit', '-qam', 'Two');
  };
  await changed(root, work, { undoes: { kind: 'turn', label: 'turn 2' } });
  return { ...made, undo: (...args) => gatehouse(root, ['undo', ...args]) };
}

test('an undo on another branch does not use up the turn', async () => {
  const { git, undo, read } = await committedOnBranch();
  git('switch', '-q', 'main');
  for (const flags of [[], ['--force']]) {
    const { exitCode, stderr } = await undo(...flags);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is on feat, which is not checked out')]);
  }
  git('switch', '-q', 'feat');
  await undo();
  expect([read('a'), read('b')]).toEqual(['one', 'b']);
});

test.each([
  ['reset', ['reset --hard main']],
  ['reverted', ['revert --no-edit HEAD', 'switch main']],
  ['deleted with its branch', ['switch main', 'branch -D feat']],
  ['squashed onto this branch', ['switch main', 'merge --squash feat', 'commit -m Squashed']],
])('a turn that was %s does not block the one before it', async (_, commands) => {
  const { git, undo, read } = await committedOnBranch();
  for (const command of commands) git(...command.split(' '));
  expect([(await undo()).exitCode, (await undo()).exitCode]).toEqual([0, 0]);
  expect([read('a'), read('b')]).toEqual(['a', 'b']);
});

test('says to install again when a manifest goes back', async () => {
  const { root, write } = project({ 'package.json': '{}' });
  const undoes = { kind: 'turn', label: 'the turn' };
  await changed(root, () => write({ 'package.json': '{"dependencies":{}}' }), { undoes });
  await changed(root, () => write({ a: 'a' }), { undoes });
  expect((await gatehouse(root, ['undo'])).stdout).not.toContain('Install');
  expect((await gatehouse(root, ['undo'])).stdout).toContain('with package.json. Install them again.');
});

test.each(['patch', 'restore'])('a later %s is not passed over for the turn before it', async (kind) => {
  const { root, write, read } = project({ a: 'a', b: 'b' });
  await changed(root, () => write({ a: 'wanted' }), { undoes: { kind: 'turn', label: 'the turn' } });
  const { point } = await changed(root, () => write({ b: 'oops' }), { undoes: { kind, label: 'that' } });
  const { exitCode, stderr } = await gatehouse(root, ['undo']);
  expect([exitCode, stderr, read('a')]).toEqual([
    1,
    expect.stringContaining(`undo ${point}\` takes back that`),
    'wanted',
  ]);
  await gatehouse(root, ['undo', point]);
  await gatehouse(root, ['undo']);
  expect([read('a'), read('b')]).toEqual(['a', 'b']);
});
