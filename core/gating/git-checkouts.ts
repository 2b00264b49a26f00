// Worktrees and clones that lie within the project. Their files are not the project's change.
import { ancestorsOf, isWithin } from '../git/names';
import { holdsTracked } from '../git/listings';
import type { FileChange, Span, Workspace } from '../workspace/types';

/** The changed files that lie in one wherever they exist, and those of one that is `fresh`. A submodule is none. */
export async function inOwnCheckouts(workspace: Workspace, { from, to }: Span, changes: FileChange[]) {
  const folders = [...new Set(changes.flatMap(({ path }) => ancestorsOf(path)))];
  const checkoutsAt = async (id: string) => {
    const found = new Set<string>();
    for (const folder of await workspace.checkouts(id, folders)) {
      if (!(await holdsTracked(workspace.root, folder))) found.add(folder);
    }
    return found;
  };
  const [earlier, later] = [await checkoutsAt(from), await checkoutsAt(to)];
  const all = changes
    .filter(({ path, before }) => isWithin(path, before ? earlier : later))
    .map(({ path }) => path);
  const marks = [...later].map((folder) => `${folder}/.git`);
  return { all: new Set(all), fresh: [...all, ...marks].filter((path) => !isWithin(path, earlier)) };
}
