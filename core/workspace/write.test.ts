import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { sh, treeState } from '../../test/support/tree-state';
import { Refusal } from '../faults';
import { carry } from './carry';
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
  test('makes, changes and deletes files; `after` is what a scan would find, and `undo` undoes it', async () => {
    const { workspace, id, root, read } = await started();
    const before = treeState(root);
    const edits = [
      edit('a', 'a', 'A'),
      edit('b', 'b', null),
      edit('b/in/side', null, 'i'),
      edit('d/only', 'o', null),
    ];
    const { undo, after } = await workspace.write(edits, { present: id });
    expect([undo, read('a'), read('b/in/side'), existsSync(join(root, 'd'))]).toEqual([id, 'A', 'i', false]);
    expect(await workspace.changesSince(after)).toEqual([]);
    await workspace.restore(undo, { present: after });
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
    const writing = workspace.write([edit('a', 'a', 'A'), bad]);
    await expect(writing).rejects.toThrow(Refusal);
    await expect(writing).rejects.toThrow(message);
    expect([treeState(root), (await workspace.list()).length]).toEqual([before, 1]);
  });

  test('goes by the disk, not by an out-of-date present', async () => {
    const { workspace, id, write, read } = await started();
    write({ b: 'user' });
    await expect(
      workspace.write([edit('a', 'a', 'A'), edit('b', 'b', 'B')], { present: id }),
    ).rejects.toThrow(/b has changed/);
    expect([read('a'), read('b')]).toEqual(['a', 'user']);
    const { undo } = await workspace.write([edit('b', 'user', 'B')], { present: id });
    expect([read('b'), String(await workspace.read(undo, 'b'))]).toEqual(['B', 'user']);
  });

  test('a refusal does not bring back a file that the user has deleted', async () => {
    const { workspace, id, root } = await started();
    for (const path of ['b', 'd']) rmSync(join(root, path), { recursive: true });
    const before = treeState(root);
    for (const deletion of [edit('b', 'b', null), edit('d/only', 'o', null)]) {
      await expect(workspace.write([deletion], { present: id })).rejects.toThrow(Refusal);
    }
    expect(treeState(root)).toEqual(before);
  });

  test('refuses a file with unsaved changes', async () => {
    const { workspace, root } = await started();
    noteUnsaved(root, ['a']);
    await expect(workspace.write([edit('a', 'a', 'A')])).rejects.toThrow(/unsaved changes to a/);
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
  const { undo } = await workspace.restore(id, { paths, present });
  expect(treeState(root)).toEqual(before);
  expect(await workspace.uncovered((await workspace.compose(present, { from: id, paths })).id)).toEqual([
    'out/',
  ]);
  await workspace.restore(undo);
  expect(treeState(root)).toEqual(cached);
});

describe.skipIf(process.platform === 'win32')('carry (needs sh)', () => {
  async function held() {
    const made = await started();
    sh(made.root, 'printf "\\0\\1" > a; chmod 755 a; ln -s a l; rm -r d; echo f > d');
    const changed = treeState(made.root);
    const to = (await made.workspace.snapshot()).id;
    await made.workspace.restore(made.id);
    return { ...made, changed, change: { from: made.id, to } };
  }

  test('puts a change beside newer work, and can be undone', async () => {
    const { workspace, root, write, change, changed } = await held();
    write({ b: 'newer' });
    const before = treeState(root);
    const { undo, after } = await carry(workspace, change);
    expect(treeState(root)).toEqual({ ...changed, b: before.b });
    expect(await workspace.changesSince(after)).toEqual([]);
    await carry(workspace, change);
    await workspace.restore(undo);
    expect(treeState(root)).toEqual(before);
  });

  test.each(['a', 'l', 'd/newer'])('refuses all rather than overwrite %s', async (path) => {
    const { workspace, root, write, change } = await held();
    const present = (await workspace.snapshot()).id;
    write({ [path]: 'newer' });
    const before = treeState(root);
    await expect(carry(workspace, change)).rejects.toThrow(`newer work in ${path}.`);
    await expect(carry(workspace, change, { present })).rejects.toThrow(Refusal);
    expect(treeState(root)).toEqual(before);
  });
});
