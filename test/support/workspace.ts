import { test } from 'vitest';
import { openWorkspace } from '../../core/workspace/workspace';
import { project } from './project';

export const posix = test.skipIf(process.platform === 'win32');
export const pathsOf = (changes) => changes.map(({ path }) => path);

/** A small project with its workspace open and a first checkpoint taken. */
export async function started(files = {}, options = {}) {
  const made = project({ 'a.txt': 'a', 'b.txt': 'b', ...files }, options);
  const workspace = await openWorkspace(made.root);
  return { ...made, workspace, id: (await workspace.snapshot()).id };
}
