// A fixture is a store as its format wrote it, each file in base64. It is never made anew: later releases must open it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, writeFiles } from '../../../test/support/project';
import { stagingState, treeState } from '../../../test/support/tree-state';
import { projectHome } from '../../home';
import { openWorkspace } from '../workspace';
import { FORMAT, readHeader, storeFolder } from './store';

function stored(format, projectFiles) {
  const { checkpoints, files } = JSON.parse(
    readFileSync(`test/fixtures/checkpoint-store-${format}.json`, 'utf8'),
  );
  const made = project(projectFiles);
  const decoded = Object.entries(files).map(([name, text]) => [name, Buffer.from(text, 'base64')]);
  writeFiles(join(projectHome(made.root), 'store'), Object.fromEntries(decoded));
  return { ...made, checkpoints };
}

test.skipIf(process.platform === 'win32')(
  'a store of format 1 opens, prunes and restores (needs modes)',
  async () => {
    const { checkpoints, root, git } = stored(1, { other: '' });
    const workspace = await openWorkspace(root);
    await workspace.prune({ all: true });
    expect(await workspace.list()).toEqual(checkpoints.map(({ checkpoint }) => checkpoint));
    for (const { checkpoint, tree, staging } of checkpoints) {
      await workspace.restore(checkpoint.id, { force: true });
      expect([treeState(root), stagingState(root)]).toEqual([tree, staging]);
      git('write-tree');
    }
    expect(readHeader(storeFolder(root)).format).toBe(FORMAT);
  },
);

test('a store of format 2 keeps its undo points', async () => {
  const { checkpoints, root, read } = stored(2, { a: '1\n2\nthree\n' });
  const workspace = await openWorkspace(root);
  expect(await workspace.list()).toEqual(checkpoints);
  await workspace.undo(checkpoints[0].id);
  expect(read('a')).toBe('one\n2\nthree\n');
  expect((await workspace.list()).map(({ takenBack }) => takenBack)).toEqual([false, true, false]);
});

test('a store of a later format is refused', async () => {
  const { root } = project();
  writeFiles(projectHome(root), { 'store/store.json': '{"format":3}' });
  await expect(openWorkspace(root)).rejects.toThrow(/have format 3.*Update Gatehouse/);
});
