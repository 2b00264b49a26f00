// What `git diff` leaves out: edits to files marked `assume-unchanged` or `skip-worktree`, edits within submodules,
// and the files outside a sparse checkout.
import { statIfThere } from '../disk';
import { onDisk, parentOf, splitPaths } from '../git/names';
import { once, oncePer } from '../remember';
import { withIndexOf } from './git-checkpoints';
import { SUBMODULE, type Difference, type GitObjects } from './git-objects';
import { treeOf } from './git-tree';
import { readFromDisk } from './uncommitted';

/** An `overlooked` file is named by what is on the disk. A submodule may hold any edit, so it is like no commit. */
export async function hiddenIn(objects: GitObjects, base: string) {
  const isThere = oncePer((path: string) => !!statIfThere(onDisk(objects.top, path)));
  const { entryAt } = treeOf(objects, base);
  const isSparse = once(() => objects.answer('config', '--bool', 'core.sparseCheckout'));
  const overlooked: Difference[] = [];
  const sparse: string[] = [];
  for (const line of splitPaths(await objects.git(['ls-files', '-z', '-v', '--stage']))) {
    // `H` is an ordinary entry, which matters only if it is a submodule. Lower case is `assume-unchanged`.
    const [, mark, mode = '', hash = '', path] = /^(?!H 1[02])([HhSs]) (\d+) (\w+) 0\t(.*)/s.exec(line) ?? [];
    if (!path) continue;
    const isSkipped = mark === 'S' || mark === 's';
    // A new submodule stays on the earlier side too, but without the work within it.
    const ifNew = mode === SUBMODULE ? { mode, hash } : undefined;
    const after = { mode: mode === SUBMODULE ? mode : '', hash: '' };
    if (isSkipped && !(isThere(parentOf(path)) && isThere(path)) && (await isSparse()) === 'true')
      sparse.push(path);
    else if (mode !== SUBMODULE || isThere(`${path}/.git`))
      overlooked.push({ path, before: (await entryAt(path)) ?? ifNew, after });
  }
  const files = overlooked.filter(({ after }) => after?.mode !== SUBMODULE);
  await readFromDisk(objects, base, files);
  return { overlooked, sparse };
}

/** The changed files outside a sparse checkout. */
export async function outsideCheckout(objects: GitObjects, change: Difference[], sparse: string[]) {
  const gone = change.flatMap(({ path, before: entry, after }) => (entry && !after ? { path, entry } : []));
  const outside = new Set(sparse);
  // A deleted file is in no index. From a scratch one, `git rm` removes only what is within the checkout.
  if (sparse.length > 0 && gone.length > 0)
    await withIndexOf(objects, gone, async (git) => {
      await git('rm', '-rqf', '--cached', '--ignore-unmatch', '.');
      for (const path of splitPaths(await git('ls-files', '-z'))) outside.add(path);
    });
  return change.map(({ path }) => path).filter((path) => outside.has(path));
}
