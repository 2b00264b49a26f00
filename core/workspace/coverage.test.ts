import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { project } from '../../test/support/project';
import { sh, treeState } from '../../test/support/tree-state';
import { pathsOf, posix, started } from '../../test/support/workspace';
import { LARGEST_FILE } from './scan/coverage';
import { openWorkspace } from './workspace';

describe('what is not covered', () => {
  test('ignored folders are named, and a restore leaves old and new ones alone', async () => {
    const { workspace, id, write, read } = await started({
      '.gitignore': 'dist/\nnode_modules/\n',
      'dist/x': '1',
    });
    expect(await workspace.uncovered(id)).toEqual(['dist/']);
    write({ 'dist/x': '2', 'new/node_modules/m/i.js': 'm', 'new/file': 'n' });
    expect(await workspace.restore(id)).toMatchObject({
      changes: [{ path: 'new/file' }],
      left: ['new/node_modules/'],
    });
    expect([read('dist/x'), read('new/node_modules/m/i.js')]).toEqual(['2', 'm']);
  });

  posix('what was not covered, and has since been moved, is not removed as new (needs sh)', async () => {
    const { root } = project({
      '.gitignore': 'data/\n*.db\n',
      'data/in/only': 'copy',
      'x.db': 'x'.repeat(2 << 20),
    });
    sh(root, 'git init -q lib; echo l > lib/l');
    const workspace = await openWorkspace(root);
    const { id } = await workspace.snapshot();
    sh(root, 'mkdir old; mv data old/stuff; mv x.db old/x.bak; mv lib lib2; echo new > old/new');
    const moved = treeState(root);
    const { undo, left, gone, changes } = await workspace.restore(id);
    expect(pathsOf(changes)).toEqual(['lib/l', 'lib2/l', 'old/new']);
    expect([left, gone]).toEqual([
      ['lib2/.git/', 'old/stuff/', 'old/x.bak'],
      ['data/', 'lib/.git/', 'x.db'],
    ]);
    await workspace.restore(undo);
    expect(treeState(root)).toEqual(moved);
    sh(root, 'rm -r old; mkdir -p new/er');
    await workspace.restore(id);
    expect(existsSync(join(root, 'new'))).toBe(false);
  });

  test('a new Python environment is left whole', async () => {
    const { workspace, id, write } = await started();
    write({ '.venv/.gitignore': '*\n', '.venv/pyvenv.cfg': '', '.venv/lib/x.py': '' });
    expect(await workspace.restore(id)).toMatchObject({ changes: [], left: ['.venv/'] });
  });

  test('a new huge file stays, and one in the way is saved before it is replaced', async () => {
    const { workspace, id, root, write, read } = await started();
    write({ huge: '' });
    for (const name of ['huge', 'a.txt']) truncateSync(join(root, name), LARGEST_FILE + 1);
    const { undo, left } = await workspace.restore(id);
    expect([left, read('a.txt')]).toEqual([['huge'], 'a']);
    expect((await workspace.changes(id, undo))[0].after.size).toBe(LARGEST_FILE + 1);
  });

  posix('a pipe is never opened, and gives way to a file (needs mkfifo)', async () => {
    const { workspace, id, root, read } = await started();
    sh(root, 'rm a.txt; mkfifo a.txt pipe .gitignore');
    expect((await workspace.restore(id)).left).toEqual(['.gitignore', 'pipe']);
    expect(read('a.txt')).toBe('a');
  });

  test('a state folder inside the project is neither saved nor removed, nor seen by git', async () => {
    const { root, write, git } = project({ 'a.txt': 'a' });
    vi.stubEnv('GATEHOUSE_HOME', join(root, 'state'));
    const workspace = await openWorkspace(root);
    const { id } = await workspace.snapshot();
    write({ 'a.txt': 'x' });
    expect(pathsOf((await workspace.restore(id)).changes)).toEqual(['a.txt']);
    expect(await workspace.uncovered(id)).toEqual(['state/']);
    expect(git('status', '--porcelain')).toBe('');
  });

  test('a file is ignored by the rules of the earlier checkpoint, unless it is tracked', async () => {
    const { workspace, write, git } = await started({ '.gitignore': '*.env\n' });
    write({ 'x.env': '1', 'tracked.env': '1' });
    git('add', '-f', 'tracked.env');
    const { id } = await workspace.snapshot();
    write({ '.gitignore': '*.txt\n', 'x.env': '2', 'tracked.env': '2', 'new.txt': '' });
    expect(pathsOf((await workspace.changesSince(id)).filter(({ ignored }) => ignored))).toEqual(['x.env']);
    expect(await workspace.files(id)).toEqual(['.gitignore', 'a.txt', 'b.txt', 'tracked.env']);
  });
});
