import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { treeState } from '../../test/support/tree-state';
import { meanwhile } from '../../test/support/workspace';
import { Refusal } from '../faults';
import { noteUnsaved } from './editor';
import { openWorkspace } from './workspace';

const edit = (path, from, to) => ({
  path,
  expected: from === null ? null : Buffer.from(from),
  bytes: to === null ? null : Buffer.from(to),
});

async function started() {
  const made = project(
    { a: 'a', b: 'b', 'd/only': 'o', '.gitignore': 'out/\nbuilt/\n', 'out/x': 'x' },
    { git: false },
  );
  const workspace = await openWorkspace(made.root);
  return { ...made, workspace, id: (await workspace.snapshot()).id };
}

describe('write', () => {
  test('makes, changes and deletes files, and can be undone', async () => {
    const { workspace, root, read } = await started();
    const before = treeState(root);
    const edits = [
      edit('a', 'a', 'A'),
      edit('b', 'b', null),
      edit('b/in/side', null, 'i'),
      edit('d/only', 'o', null),
    ];
    const undo = await workspace.write(edits, 'a patch');
    expect([read('a'), read('b/in/side'), existsSync(join(root, 'd'))]).toEqual(['A', 'i', false]);
    await workspace.undo(undo);
    expect(treeState(root)).toEqual(before);
  });

  test.each([
    ['other bytes than expected', edit('b', 'stale', 'B'), /b has changed/],
    ['a file that exists', edit('b', null, 'B'), /b has changed/],
    ['a path out of the root', edit('../x', null, ''), /not a path inside/],
    ['a path into .git', edit('.GIT/config', null, ''), /not a path inside/],
    ['a file under a file', edit('b/x', null, ''), /b is not a folder/],
    ['a folder', edit('d', null, ''), /d is a folder/],
    ['an ignored folder', edit('out/x', 'x', ''), /could not be undone/],
    ['a new ignored folder', edit('built/x', null, ''), /could not be undone/],
    ['one file twice', edit('a', 'a', ''), /twice/],
  ])('refuses all for %s', async (_, bad, message) => {
    const { workspace, root } = await started();
    const before = treeState(root);
    const writing = workspace.write([edit('a', 'a', 'A'), bad], 'a patch');
    await expect(writing).rejects.toThrow(Refusal);
    await expect(writing).rejects.toThrow(message);
    expect([treeState(root), (await workspace.list()).length]).toEqual([before, 1]);
  });

  test.each(['b', 'd'])('is refused whole if %s is deleted meanwhile, which stays deleted', async (path) => {
    const { workspace, root, read } = await started();
    meanwhile(() => rmSync(join(root, path), { recursive: true }));
    const edits = [edit('a', 'a', 'A'), edit('b', 'b', null), edit('d/only', 'o', null)];
    await expect(workspace.write(edits, 'a patch')).rejects.toThrow(/has changed/);
    expect([read('a'), existsSync(join(root, path))]).toEqual(['a', false]);
  });

  test('refuses a file with unsaved changes', async () => {
    const { workspace, root } = await started();
    noteUnsaved(root, ['a']);
    await expect(workspace.write([edit('a', 'a', 'A')], 'a patch')).rejects.toThrow(/unsaved changes to a/);
    noteUnsaved(root, []);
  });
});

test('compose takes files from another checkpoint, and folders follow them', async () => {
  const { workspace, id, root, write } = await started();
  rmSync(join(root, 'd'), { recursive: true });
  write({ a: 'A', b: 'B', 'n/taken': '', 'n/not': '', 'm/not': '' });
  const from = (await workspace.snapshot()).id;
  await workspace.restore((await workspace.compose(id, { from, paths: ['a', 'n/taken', 'd/only'] })).id);
  expect(Object.keys(treeState(root)).sort()).toEqual([
    '',
    '.gitignore',
    'a',
    'b',
    'n',
    'n/taken',
    'out',
    'out/x',
  ]);
});

test('a new cache that ignores itself goes whole when its files are restored by name', async () => {
  const { workspace, id, root, write } = await started();
  const before = treeState(root);
  write({ '.cache/.gitignore': '*', '.cache/README': '', '.cache/v/cache/ids': '' });
  const present = (await workspace.snapshot()).id;
  const cached = treeState(root);
  const paths = (await workspace.changes(id, present)).map(({ path }) => path);
  const { undo } = await workspace.restore(id, { paths });
  expect(treeState(root)).toEqual(before);
  expect(await workspace.uncovered((await workspace.compose(present, { from: id, paths })).id)).toEqual([
    'out/',
  ]);
  await workspace.restore(undo);
  expect(treeState(root)).toEqual(cached);
});
