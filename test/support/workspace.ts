import { test, vi } from 'vitest';
import { Store } from '../../core/workspace/store/store';
import { openWorkspace } from '../../core/workspace/workspace';
import { project } from './project';

export const posix = test.skipIf(process.platform === 'win32');
export const pathsOf = (changes) => changes.map(({ path }) => path);

/** Does this once, between the planning of the next change to the tree and its writing. */
export function meanwhile(work) {
  const spy = vi.spyOn(Store.prototype, 'addPoint').mockImplementationOnce(function (this: Store, ...args) {
    spy.mockRestore();
    work();
    return this.addPoint(...args);
  });
}

/** A small project with its workspace open and a first checkpoint taken. */
export async function started(files = {}, options = {}) {
  const made = project({ 'a.txt': 'a', 'b.txt': 'b', ...files }, options);
  const workspace = await openWorkspace(made.root);
  return { ...made, workspace, id: (await workspace.snapshot()).id };
}
