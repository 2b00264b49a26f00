import { nameOf } from '../../git/names';
import type { FileChange, FileVersion } from '../types';
import { isFolderGap } from './base';
import type { Difference } from './compare';
import type { Store } from './store';
import type { Tree } from './tree';

/** Differences that lead away from `earlier`, each marked with whether that tree's rules ignore it. */
export function changesOf(store: Store, earlier: Tree, differences: Difference<FileVersion>[]): FileChange[] {
  const ignores = store.ignoresOf(earlier);
  return differences.map((difference) => ({
    ...difference,
    ignored: isGits(difference.path) || ignores.file(difference.path),
  }));
}

export function unignoredFiles(store: Store, tree: Tree): string[] {
  const ignores = store.ignoresOf(tree);
  return tree
    .filePaths()
    .filter((path) => !isGits(path) && !ignores.file(path))
    .sort();
}

/** Those of the paths that the tree's rules ignore, or that it does not cover. */
export function ignoredAmong(store: Store, tree: Tree, paths: string[]): Set<string> {
  const ignores = store.ignoresOf(tree);
  return new Set(paths.filter((path) => tree.isUncovered(path) || isGits(path) || ignores.file(path)));
}

/** A submodule's `.git` file, or a file of a nested repository that a restore took away. */
function isGits(path: string): boolean {
  return nameOf(path) === '.git' || path.includes('/.git/');
}

/** What a tree does not cover, folders with a final slash. `.git` is named only if its staging area could not be read. */
export function gapNames(tree: Tree, isWanted: (path: string) => boolean = () => true): string[] {
  return tree
    .gapPaths()
    .filter((path) => (path !== '.git' || !tree.git?.staging) && isWanted(path))
    .map((path) => (isFolderGap(tree.gaps.get(path) ?? 'special') ? `${path}/` : path))
    .sort();
}
