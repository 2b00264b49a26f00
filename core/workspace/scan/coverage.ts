import { accessSync, constants, lstatSync, type Dirent, type Stats } from 'node:fs';
import { ABSENT, DENIED, QUIETLY, failedWith, isFileOrLink, isSettled, signatureOf } from '../../disk';
import { Fault } from '../../faults';
import type { Ignores } from '../../git/ignores';
import { isEnvironment } from '../../git/installed';
import { childOf, nameOf, onDisk, readFolder } from '../../git/names';
import type { Gap } from '../store/base';

export const LARGEST_FILE = 128 << 20;
export const LARGEST_IGNORED_FILE = 1 << 20;

/** What is at a path, or the reason why it is not covered, or undefined if it is gone. */
export type FoundOrGap<T> = T | Gap | undefined;

export function findOrGap<T>(denied: Gap, look: () => FoundOrGap<T>): FoundOrGap<T> {
  try {
    return look();
  } catch (error) {
    if (failedWith(error, ABSENT)) return undefined;
    if (failedWith(error, DENIED)) return denied;
    throw error;
  }
}

/** Decides what a checkpoint holds. */
export class Coverage {
  /** The time before the scan read anything. */
  readonly now = Date.now();

  constructor(
    private readonly root: string,
    private readonly ignores: Ignores,
    private readonly stateFolder: string | undefined,
  ) {}

  /** Empty for a file that changed so recently that a further change could keep the same signature. */
  signature(stats: Stats): string {
    return isSettled(stats, this.now) ? signatureOf(stats) : '';
  }

  stat(path: string): FoundOrGap<Stats> {
    return findOrGap('unreadable', () => lstatSync(onDisk(this.root, path), QUIETLY));
  }

  /** For a path that is no folder. */
  fileGap(path: string, stats: Stats): Gap | undefined {
    if (!isFileOrLink(stats)) return 'special';
    // The root's `.git` is a file in a linked worktree or a submodule.
    if (path === '.git') return 'repository';
    if (stats.size <= LARGEST_IGNORED_FILE) return undefined;
    return stats.size > LARGEST_FILE || this.ignores.file(path) ? 'large' : undefined;
  }

  entries(folder: string): FoundOrGap<Dirent[]> {
    if (nameOf(folder) === '.git') return 'repository';
    if (folder === this.stateFolder) return 'state';
    if (folder && this.ignores.folder(folder)) return 'ignored folder';
    const entries = findOrGap('unreadable folder', () => {
      accessSync(onDisk(this.root, folder), constants.R_OK | constants.X_OK);
      return readFolder(this.root, folder);
    });
    if (typeof entries === 'object')
      return folder && this.isIgnoredEnvironment(folder, entries) ? 'environment' : entries;
    if (!folder) throw new Fault(`Cannot read the folder ${this.root}.`);
    return entries;
  }

  /** A Python environment that has its own `.gitignore`. It is left out whole, since a part of it is useless. */
  private isIgnoredEnvironment(folder: string, entries: Dirent[]): boolean {
    return (
      isEnvironment((mark) => entries.some(({ name }) => name === mark)) &&
      this.ignores.file(childOf(folder, '.gitignore')) &&
      !this.ignores.holdsTracked(folder)
    );
  }
}
