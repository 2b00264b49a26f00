import type { Stats } from 'node:fs';
import { signatureOf } from '../../disk';
import { childOf, nameOf, onDisk } from '../../git/names';
import { isFolderGap, type Gap, modeOf } from '../store/base';
import type { Store } from '../store/store';
import { sameVersion, type Tree } from '../store/tree';
import { capture } from './capture';
import { findOrGap, type Coverage } from './coverage';
import { youngMark } from './freeze';

/** Brings a tree up to date with the disk, reading only the folders and files whose signatures have changed. */
export class Rescan {
  /** How many files differ from the base and must be looked at by every scan. */
  drift = 0;
  /** Whether ignore rules changed, which may change what is covered anywhere. */
  sawNewRules = false;
  private readonly visited = new Set<string>();
  private readonly childrenOf: (folder: string) => string[];

  constructor(
    private readonly store: Store,
    private readonly coverage: Coverage,
    private readonly tree: Tree,
    /** The signature, when last read, of each file and folder that differs from the base. */
    private readonly signatures: Map<string, string>,
  ) {
    this.childrenOf = tree.listing();
  }

  /** Finds the names that came and went. With `all`, what is covered is decided anew. */
  folders(reconsider: 'nothing' | 'gaps' | 'all'): void {
    const { tree } = this;
    for (const folder of tree.folderPaths()) {
      if (tree.folders.has(folder)) this.visit(folder, reconsider === 'all');
    }
    for (const path of tree.gapPaths()) {
      const gap = tree.gaps.get(path);
      if (gap && (reconsider !== 'nothing' || gap === 'unreadable folder' || !isFolderGap(gap)))
        this.visit(path);
    }
  }

  /** Checks the base's files that may have changed, and every file that already differs from the base. */
  files(suspects: string[]): void {
    for (const path of [...suspects, ...this.tree.files.own.keys(), ...this.signatures.keys()]) {
      if (!this.visited.has(path) && this.tree.files.has(path)) this.visit(path);
    }
  }

  private visit(path: string, reread = false): void {
    if (this.visited.has(path)) return;
    this.visited.add(path);
    const stats = this.coverage.stat(path);
    if (typeof stats !== 'object') this.replace(path, stats);
    else if (stats.isDirectory()) this.visitFolder(path, stats, reread);
    else this.visitFile(path, stats);
  }

  private visitFolder(folder: string, stats: Stats, reread: boolean): void {
    const { tree } = this;
    const wasFolder = tree.folders.has(folder);
    const last = this.signatures.get(folder) ?? tree.base.signatures.get(folder);
    // Some file systems of Windows do not stamp a folder when its names change.
    if (wasFolder && !reread && last === signatureOf(stats) && process.platform !== 'win32') return;
    const entries = this.coverage.entries(folder);
    if (typeof entries !== 'object') return this.replace(folder, entries);
    const known = new Set(wasFolder ? this.childrenOf(folder) : []);
    if (!wasFolder) this.replace(folder, undefined);
    tree.folders.set(folder, modeOf(stats));
    const signature = this.coverage.signature(stats);
    if (signature === tree.base.signatures.get(folder)) this.signatures.delete(folder);
    else this.signatures.set(folder, signature);
    for (const { name } of entries) {
      const path = childOf(folder, name);
      // Only new names and gaps are visited here: `files` checks known files, and `folders` known folders.
      if (!known.delete(path) || tree.gaps.has(path)) this.visit(path);
    }
    for (const path of known) this.replace(path, undefined);
  }

  private visitFile(path: string, stats: Stats): void {
    const { tree, coverage } = this;
    const before = tree.files.get(path);
    const gap = coverage.fileGap(path, stats);
    if (gap) return this.replace(path, gap);
    if (!before) this.replace(path, undefined);
    if (!youngMark(stats, coverage.now)) this.drift++;
    if (before && this.signatures.get(path) === signatureOf(stats)) return;

    const { base } = tree;
    const entry = base.index.find(path);
    const asInBase = entry !== undefined && base.describes(entry, stats);
    const version = asInBase
      ? base.version(entry)
      : findOrGap('unreadable', () => capture(this.store.blobs, onDisk(this.store.root, path), stats));
    if (typeof version !== 'object') return this.replace(path, version);
    if (nameOf(path) === '.gitignore' && !sameVersion(before, version)) this.sawNewRules = true;
    tree.files.set(path, version);
    if (asInBase) this.signatures.delete(path);
    else this.signatures.set(path, coverage.signature(stats));
  }

  /** Forgets a path with all that is under it, and leaves a gap there if one is given. */
  private replace(path: string, gap: Gap | undefined): void {
    const { tree } = this;
    if (tree.folders.has(path)) for (const child of this.childrenOf(path)) this.replace(child, undefined);
    if (nameOf(path) === '.gitignore' && tree.files.has(path)) this.sawNewRules = true;
    tree.forget(path);
    tree.gaps.set(path, gap);
    this.signatures.delete(path);
  }
}
