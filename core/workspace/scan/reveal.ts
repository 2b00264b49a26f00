import { DENIED, ABSENT, statIfThere, unless } from '../../git/disk';
import { childOf, nameOf, onDisk, readFolder } from '../../git/names';
import { stateFolderIn } from '../../git/state-folder';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import { Coverage } from './coverage';
import { uncoveredIdentities } from './identity';
import { Rescan } from './rescan';

/** What is revealed is read at each of the run's scans. Anything larger is data or a build, and nobody's patch. */
const MOST_NAMES = 5000;
const MOST_BYTES = 64 << 20;

/**
 * The tree, with what only rules newer than `start` ignore. Otherwise one line in a `.gitignore` would keep an
 * attempt's files from the Guards, and out of the change that is held for review.
 */
export function reveal(store: Store, tree: Tree, start: Tree): Tree {
  const ignores = store.ignoresOf(start);
  const isNewlyIgnored = (path: string) => {
    const gap = tree.gaps.get(path);
    if (start.isUncovered(path)) return false;
    return gap === 'ignored folder' ? !ignores.folder(path) : gap === 'large' && !ignores.file(path);
  };
  const hidden = tree.gapPaths().filter((path) => isNewlyIgnored(path) && mayBeWork(store.root, path));
  if (hidden.length === 0) return tree;
  const revealed = tree.copy();
  const coverage = new Coverage(store.root, ignores, stateFolderIn(store.root));
  new Rescan(store, coverage, revealed, new Map()).paths(hidden);
  revealed.uncovered = uncoveredIdentities(store.root, revealed);
  return revealed;
}

/** Small enough, and not installed packages. */
function mayBeWork(root: string, top: string): boolean {
  const paths = [top];
  let bytes = 0;
  for (const path of paths) {
    if (nameOf(path) === 'node_modules' || nameOf(path) === 'pyvenv.cfg') return false;
    const stats = unless(DENIED, () => statIfThere(onDisk(root, path)));
    bytes += stats?.size ?? 0;
    if (stats?.isDirectory()) {
      const entries = unless([...ABSENT, ...DENIED], () => readFolder(root, path)) ?? [];
      for (const { name } of entries) paths.push(childOf(path, name));
    }
    if (paths.length > MOST_NAMES || bytes > MOST_BYTES) return false;
  }
  return true;
}
