import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noteUnsaved } from '../../core/workspace/editor';
import { openWorkspace } from '../../core/workspace/workspace';
import { gatehouse } from '../support/cli';
import { project } from '../support/project';

function started() {
  const made = project({ 'gatehouse.yaml': '', 'src/a.txt': 'a\n', 'b.txt': 'b\n' });
  const checkpoint = (...args) => gatehouse(made.root, ['checkpoint', ...args]);
  const json = async (...args) => JSON.parse((await checkpoint(...args, '--json')).stdout);
  return { ...made, checkpoint, json };
}

test('create, diff, restore and undo', async () => {
  const { root, write, read, checkpoint, json } = started();
  const { id } = await json('create', 'before');
  write({ 'src/a.txt': 'A\u001b[2J\n', new: '' });
  expect((await checkpoint('diff', 'before')).stdout).toContain('+++ b/src/a.txt\n@@ -1,1 +1,1 @@\n-a\n+A');
  const { undo, files } = await json('restore', id.slice(0, 5));
  expect([files, read('src/a.txt'), existsSync(join(root, 'new'))]).toEqual([
    ['new', 'src/a.txt'],
    'a\n',
    false,
  ]);
  expect((await checkpoint('restore', undo)).stdout).toContain('2 files brought back, 0 removed');
  expect(read('src/a.txt')).toBe('A\u001b[2J\n');
});

test('paths are relative to the current folder', async () => {
  const { root, write, read, json } = started();
  const { id } = await json('create');
  write({ 'src/a.txt': 'x', 'b.txt': 'x' });
  await gatehouse(join(root, 'src'), ['checkpoint', 'restore', id, 'a.txt']);
  expect([read('src/a.txt'), read('b.txt')]).toEqual(['a\n', 'x']);
});

test('a moved HEAD and unsaved changes exit 1; wrong use exits 2', async () => {
  const { root, write, read, git, checkpoint, json } = started();
  const { id } = await json('create');
  write({ 'b.txt': 'x' });
  git('commit', '-qam', 'Change');
  expect(await checkpoint('restore', id)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--force'),
  });
  noteUnsaved(root, ['b.txt']);
  expect([(await checkpoint('restore', id, '--force')).exitCode, read('b.txt')]).toEqual([1, 'x']);
  noteUnsaved(root, []);
  expect((await checkpoint('restore', 'nope')).exitCode).toBe(2);
  expect((await checkpoint('restore', id, '../outside')).exitCode).toBe(2);
});

test("list hides a run's own checkpoints; rename, delete and prune", async () => {
  const { root, checkpoint, json } = started();
  await (await openWorkspace(root)).snapshot({ origin: 'run', run: 'r' });
  const { id } = await json('create');
  expect((await checkpoint('list')).stdout).toContain('--all shows 1 more');
  await checkpoint('rename', id, 'kept');
  expect((await json('prune', '--all')).removed).toBe(1);
  expect((await json('list', '--all')).checkpoints).toMatchObject([{ id, label: 'kept', named: true }]);
  await checkpoint('delete', 'kept');
  expect(await json('list')).toEqual({ checkpoints: [] });
});

test('several processes can work on one workspace at once', async () => {
  const { write, read, json } = started();
  const { id } = await json('create');
  write({ 'b.txt': 'x' });
  const results = await Promise.all([
    json('restore', id),
    json('create'),
    json('prune'),
    json('restore', id),
  ]);
  expect(results.filter(({ error }) => error)).toEqual([]);
  expect([results.flatMap(({ files }) => files ?? []), read('b.txt')]).toEqual([['b.txt'], 'b\n']);
});
