import { installedPaths } from '../../git/installed';
import { ancestorsOf, nameOf } from '../../git/names';
import type { FileChange, FileVersion } from '../types';
import { isFolderGap } from './base';
import type { Difference } from './compare';
import type { Store } from './store';
import type { Tree } from './tree';

/** By the tree's own rules. A submodule's `.git` file, and the files in a nested `.git`, count as ignored. */
function ignoredBy(store: Store, tree: Tree): (path: string) => boolean {
  const ignores = store.ignoresOf(tree);
  return (path) => nameOf(path) === '.git' || path.includes('/.git/') || ignores.file(path);
}

/** Differences that lead away from `earlier`, each marked with whether that tree's rules ignore it. */
export function changesOf(store: Store, earlier: Tree, differences: Difference<FileVersion>[]): FileChange[] {
  const isIgnored = ignoredBy(store, earlier);
  return differences.map((difference) => ({ ...difference, ignored: isIgnored(difference.path) }));
}

export function unignoredFiles(store: Store, tree: Tree): string[] {
  const isIgnored = ignoredBy(store, tree);
  const paths = tree.filePaths().filter((path) => !isIgnored(path));
  return paths.sort();
}

/** Those of the paths that the tree's rules ignore, or that it does not cover. */
export function ignoredAmong(store: Store, tree: Tree, paths: string[]): Set<string> {
  const isIgnored = ignoredBy(store, tree);
  return new Set(paths.filter((path) => tree.isUncovered(path) || isIgnored(path)));
}

export function installedIn(
  store: Store,
  tree: Tree,
  paths: string[],
  has = (path: string) => tree.has(path),
) {
  const ignores = store.ignoresOf(tree);
  // A checkpoint does not know what an inner repository tracks.
  const isInner = (folder: string) =>
    tree.has(folder) && ancestorsOf(folder).some((each) => tree.has(`${each}/.git`));
  return installedPaths(paths, has, (folder) => ignores.holdsTracked(folder) || isInner(folder));
}

/** What a tree does not cover, folders with a final slash. `.git` is named only if its staging area could not be read. */
export function gapNames(tree: Tree, isWanted: (path: string) => boolean = () => true): string[] {
  return tree
    .gapPaths()
    .filter((path) => (path !== '.git' || !tree.git?.staging) && isWanted(path))
    .map((path) => (isFolderGap(tree.gaps.get(path) ?? 'special') ? `${path}/` : path))
    .sort();
}
