// What `git diff` leaves out: edits to files marked `assume-unchanged` or `skip-worktree`, edits within submodules,
// and the files outside a sparse checkout.
import { statIfThere } from '../disk';
import { ancestorsOf, onDisk, parentOf, splitPaths } from '../git/names';
import { once, oncePer } from '../remember';
import { SUBMODULE, type Difference, type GitObjects } from './git-objects';
import { treeOf } from './git-tree';

const presenceIn = (top: string) => oncePer((path: string) => !!statIfThere(onDisk(top, path)));

/** Git does not say what is `overlooked` on the disk, so each of those counts as unlike any version. */
export async function hiddenIn(objects: GitObjects, base: string) {
  const isThere = presenceIn(objects.top);
  const { entryAt } = treeOf(objects, base);
  const isSparse = once(() => objects.answer('config', '--bool', 'core.sparseCheckout'));
  const overlooked: Difference[] = [];
  const sparse: string[] = [];
  for (const line of splitPaths(await objects.git(['ls-files', '-z', '-v', '--stage']))) {
    // `H` is an ordinary entry, which matters only if it is a submodule. Lower case is `assume-unchanged`.
    const [, mark, mode = '', path] = /^(?!H 1[02])([HhSs]) (\d+) \w+ 0\t(.*)/s.exec(line) ?? [];
    if (!path) continue;
    const isSkipped = mark === 'S' || mark === 's';
    if (isSkipped && !(isThere(parentOf(path)) && isThere(path)) && (await isSparse()) === 'true')
      sparse.push(path);
    else if (mode !== SUBMODULE || isThere(`${path}/.git`))
      overlooked.push({ path, before: await entryAt(path), after: { mode, hash: '' } });
  }
  return { overlooked, sparse };
}

/** The changed files outside a sparse checkout. A deleted one is in no index, so the nearest files speak for it. */
export function outsideCheckout(top: string, change: Difference[], sparse: string[]): string[] {
  if (sparse.length === 0) return [];
  const isThere = presenceIn(top);
  const [files, folders] = [new Set(sparse), new Set(sparse.map(parentOf))];
  const above = new Set(['', ...[...folders].flatMap((folder) => ancestorsOf(`${folder}/`))]);
  const wasOutside = (path: string) =>
    isThere(parentOf(path))
      ? folders.has(parentOf(path))
      : above.has(ancestorsOf(path).findLast(isThere) ?? '');
  return change.flatMap(({ path, after }) => ((after ? files.has(path) : wasOutside(path)) ? path : []));
}
