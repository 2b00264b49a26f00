import { expect, test } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { openWorkspace } from '../workspace/workspace';
import { sortWrites } from './writes';

test('what is installed is no part of a change where git does not ignore it, and source beside it is', async () => {
  const { root, write } = project();
  write({ 'env/pyvenv.cfg': '', 'env/lib/old.py': '', 'node_modules/a/index.js': '' });
  const workspace = await openWorkspace(root);
  const { id } = await workspace.snapshot();
  const top = tempFolder({ 'env/pyvenv.cfg': '', 'new/pyvenv.cfg': '' });
  const installed = [
    'env/lib/old.py',
    'env/lib/added.py',
    'node_modules/a/index.js',
    'new/pyvenv.cfg',
    'new/bin/pip',
  ];
  const sorted = await sortWrites(workspace, [...installed, 'new/app.py'], {
    top,
    prefix: '',
    rules: id,
    at: id,
  });
  expect(sorted).toEqual({ visible: ['new/app.py'], ignored: installed });
});
