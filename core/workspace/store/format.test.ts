// The fixture is a store as format 1 wrote it, each file in base64. It is never made anew: later releases must open it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, writeFiles } from '../../../test/support/project';
import { stagingState, treeState } from '../../../test/support/tree-state';
import { projectHome } from '../../home';
import { openWorkspace } from '../workspace';

test.skipIf(process.platform === 'win32')(
  'a store of format 1 opens, prunes and restores (needs modes)',
  async () => {
    const { checkpoints, files } = JSON.parse(readFileSync('test/fixtures/checkpoint-store-1.json', 'utf8'));
    const { root, git } = project({ other: '' });
    const decoded = Object.entries(files).map(([name, text]) => [name, Buffer.from(text, 'base64')]);
    writeFiles(join(projectHome(root), 'store'), Object.fromEntries(decoded));

    const workspace = await openWorkspace(root);
    await workspace.prune({ all: true });
    expect(await workspace.list()).toEqual(checkpoints.map(({ checkpoint }) => checkpoint));
    for (const { checkpoint, tree, staging } of checkpoints) {
      await workspace.restore(checkpoint.id, { force: true });
      expect([treeState(root), stagingState(root)]).toEqual([tree, staging]);
      git('write-tree');
    }
  },
);

test('a store of a later format is refused', async () => {
  const { root } = project();
  writeFiles(projectHome(root), { 'store/store.json': '{"format":3}' });
  await expect(openWorkspace(root)).rejects.toThrow(/have format 3.*Update Gatehouse/);
});
