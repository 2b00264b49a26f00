import { randomBytes } from 'node:crypto';
import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { project } from '../../../test/support/project';
import { treeState } from '../../../test/support/tree-state';
import { projectHome } from '../../home';
import { claim } from '../claim';
import { openWorkspace } from '../workspace';
import { DAY_MS } from './retention';

afterEach(() => void vi.useRealTimers());

function daysPass(days) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * DAY_MS });
}

function storeMb(root) {
  const folder = projectHome(root);
  const sizes = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return sizes.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 2 ** 20;
}

const idsOf = async (workspace) => (await workspace.list()).map(({ id }) => id);

test("the store prunes itself to the project's quota, and what is kept still restores", async () => {
  const { root, write, read } = project({ 'gatehouse.yaml': 'limits: { store_mb: 2 }' });
  const workspace = await openWorkspace(root);
  write({ data: 'named' });
  const named = await workspace.snapshot({ label: 'keep' });
  write({ data: 'held' });
  const held = await workspace.snapshot({ origin: 'run', run: 'waiting' });
  await workspace.hold('waiting', true);
  write({ data: 'displaced' });
  const { undo } = await workspace.restore(named.id);
  for (let round = 0; round < 30; round++) {
    write({ data: randomBytes(300_000) });
    await workspace.snapshot();
  }
  expect(storeMb(root)).toBeLessThan(2.2);
  for (const [id, text] of [
    [named.id, 'named'],
    [held.id, 'held'],
    [undo, 'displaced'],
  ]) {
    await workspace.restore(id);
    expect(read('data')).toBe(text);
  }
});

test('a tree that alone exceeds the quota does not cost the small checkpoints', async () => {
  const { root, write } = project({ asset: randomBytes(2 << 20) }, { git: false });
  const workspace = await openWorkspace(root, { quotaMb: 1 });
  for (let round = 0; round < 6; round++) {
    write({ note: `${round}` });
    await workspace.snapshot();
  }
  await workspace.prune();
  expect(await workspace.list()).toHaveLength(6);
});

test('a folder far too large for the quota is refused before anything is copied', async () => {
  const { root } = project({ video: '' }, { git: false });
  truncateSync(join(root, 'video'), 100 << 20);
  await expect((await openWorkspace(root, { quotaMb: 5 })).snapshot()).rejects.toThrow(/would copy 100 MB/);
  expect(storeMb(root)).toBeLessThan(0.1);
});

test('an undo point is kept for a week', async () => {
  const { root, write } = project({ a: '' }, { git: false });
  const workspace = await openWorkspace(root);
  const { id } = await workspace.snapshot({ label: 'kept' });
  write({ a: 'x' });
  await workspace.restore(id);
  daysPass(6);
  expect((await workspace.prune({ all: true })).removed).toBe(0);
  daysPass(2);
  expect((await workspace.prune({ all: true })).removed).toBe(1);
});

test('age removes all but named checkpoints and those of live and held runs', async () => {
  const { root } = project({ a: '' });
  const workspace = await openWorkspace(root);
  const ids = [];
  for (const options of [{ label: 'x' }, { run: 'live' }, { run: 'held' }, { run: 'ended' }, {}])
    ids.push((await workspace.snapshot(options)).id);
  const release = await claim(root, 'live');
  await workspace.hold('held', true);
  await expect(workspace.remove(ids[2])).rejects.toThrow(/Run held has not ended/);
  expect((await workspace.prune()).removed).toBe(0);
  daysPass(31);
  await workspace.prune();
  expect((await idsOf(workspace)).reverse()).toEqual(ids.slice(0, 3));
  release();
  await workspace.hold('held', false);
  await workspace.prune();
  expect(await idsOf(workspace)).toEqual([ids[0]]);
});

test('an open workspace outlives a prune by another, and the loss of the whole store', async () => {
  const { root, write, read } = project();
  const [editor, cli] = [await openWorkspace(root), await openWorkspace(root)];
  for (const lose of [
    () => cli.prune({ all: true }),
    async () => rmSync(projectHome(root), { recursive: true }),
  ]) {
    write({ a: 'mine' });
    await sleep(40);
    await editor.snapshot();
    await lose();
    const { id } = await editor.snapshot();
    write({ a: 'other' });
    await cli.restore(id);
    expect(read('a')).toBe('mine');
  }
});

test('a pack that only the store keeps alive shrinks to what is needed', async () => {
  const { root, write, read, git } = project({ history: randomBytes(2 << 20) });
  write({ history: 'small' });
  await sleep(40);
  git('commit', '-qam', 'Shrink');
  git('gc', '-q');
  const workspace = await openWorkspace(root);
  const { id } = await workspace.snapshot({ label: 'x' });
  rmSync(join(root, '.git'), { recursive: true });
  write({ history: '' });
  expect((await workspace.prune()).freedBytes).toBeGreaterThan(2e6);
  expect(storeMb(root)).toBeLessThan(0.1);
  await workspace.restore(id);
  expect(read('history')).toBe('small');
});

test('after many changes a new base is made, and checkpoints of both bases work together', async () => {
  const { root, write, git } = project({ old: 'old' });
  await sleep(40);
  git('status');
  const workspace = await openWorkspace(root);
  const [first, firstState] = [await workspace.snapshot(), treeState(root)];
  write({
    old: 'new',
    ...Object.fromEntries(Array.from({ length: 510 }, (_, at) => [`many/${at}`, `${at % 5}`])),
  });
  daysPass(0.001);
  const [second, secondState] = [await workspace.snapshot(), treeState(root)];
  const bases = () => readdirSync(join(projectHome(root), 'store/bases'));
  expect(bases()).toHaveLength(2);
  const mixed = await workspace.compose(
    second.id,
    { from: first.id, paths: ['old'] },
    { origin: 'user', label: 'x' },
  );
  expect(await workspace.changes(first.id, second.id)).toHaveLength(511);
  await workspace.prune({ all: true });
  expect(bases()).toHaveLength(1);
  await workspace.restore(mixed.id);
  expect(treeState(root)).toEqual({ ...secondState, old: firstState.old });
});
