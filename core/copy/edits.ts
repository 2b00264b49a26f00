import { join } from 'node:path';
import { ABSENT, ifReachable, isFileOrLink, unless } from '../disk';
import { ancestorsOf, childOf, decodePath, isWithin, nameOf, parentOf, readFolder } from '../git/names';
import { statAt } from '../git/stamp';
import type { NewFile } from '../workspace/types';
import { relocatedSource, relocatedTarget } from './relocate';
import type { Replica } from './replica';
import { Writer } from './writer';

/** Finds, makes and takes back changes in a replica that is up to date. `Copy` says what each method does. */
export class Edits {
  private newFolders = new Set<string>();
  private came: string[] = [];
  private went: string[] = [];

  constructor(readonly replica: Replica) {}

  async changes(): Promise<string[]> {
    const { copy } = this.replica;
    const found = [...(await copy.differences())].filter(([path]) => nameOf(path) !== '.git');
    const folders = found.flatMap(([path, stats]) =>
      stats?.isDirectory() && !copy.folders.has(path) ? path : [],
    );
    this.came = folders.filter((folder) => !this.newFolders.has(folder));
    this.newFolders = new Set(folders);
    this.went = found.flatMap(([path, stats]) => (stats || copy.stamp(path) !== undefined ? [] : path));
    return found.flatMap(([path, stats]) =>
      isFileOrLink(stats) || copy.stamp(path) !== undefined ? path : [],
    );
  }

  /** `root` stays, even if it is emptied. */
  put(files: NewFile[], root: string, keepsFolders = false): void {
    const { replica } = this;
    const writer = new Writer(replica.copy);
    const now = Date.now();
    for (const folder of new Set(files.flatMap(({ path }) => ancestorsOf(path))))
      this.unshare(writer, folder);
    const deleted = files.filter(({ content }) => !content).map(({ path }) => path);
    for (const path of deleted) {
      if (writer.stat(path)?.isDirectory()) writer.accept(path);
      else writer.remove(path);
    }
    for (const { path, content } of files) {
      if (content?.type === 'file') {
        const bytes = relocatedSource(Buffer.from(content.bytes), replica.options);
        writer.file(path, bytes, content.mode, replica.freshTime(writer, path, bytes.length, now));
      } else if (content) {
        writer.link(path, relocatedTarget(path, decodePath(Buffer.from(content.bytes)), replica.options));
      }
    }
    const stays = (folder: string) =>
      folder === root || (keepsFolders && this.replica.original.folders.has(folder));
    for (const path of deleted) writer.prune(path, stays);
  }

  /** A shared folder in which one file is to differ becomes a folder of links, so that its other files stay. */
  private unshare(writer: Writer, folder: string): void {
    const { from, shared } = this.replica.options;
    if (!isWithin(folder, shared) || !writer.stat(folder)?.isSymbolicLink()) return;
    writer.folder(folder);
    for (const { name } of unless(ABSENT, () => readFolder(from, folder)) ?? [])
      writer.link(childOf(folder, name), join(from, folder, name));
  }

  accept(paths: string[]): void {
    const writer = new Writer(this.replica.copy);
    for (const path of paths) writer.accept(path);
  }

  /** Folders that the original lacks go with their last file. */
  async revert(paths: string[]): Promise<void> {
    const { replica } = this;
    const { from, shared } = replica.options;
    const kinds = new Map<string, 'folder' | 'file' | undefined>();
    for (const folder of new Set(paths.flatMap(ancestorsOf))) {
      const isReached = !parentOf(folder) || kinds.get(parentOf(folder)) === 'folder';
      const stats = isReached && !isWithin(folder, replica.leftOut) ? statAt(from, folder) : undefined;
      kinds.set(folder, stats && (stats.isDirectory() && !shared.has(folder) ? 'folder' : 'file'));
      if (!stats) replica.original.folders.delete(folder);
    }
    const leading = [...kinds.keys()].filter((folder) => kinds.get(folder));
    const writer = await replica.transfer([...leading, ...paths]);
    for (const path of paths) writer.prune(path, (folder) => kinds.get(folder) === 'folder');
  }

  /** Outermost first. A folder in which a file was once accepted is noted, and so no longer among the new ones. */
  emptyFolders(): string[] {
    const { copy, original } = this.replica;
    const noted = [...copy.folders.keys()].filter((folder) => !original.folders.has(folder));
    const empty = new Set<string>();
    for (const folder of [...noted, ...this.newFolders].sort().reverse()) {
      const entries = ifReachable(() => readFolder(copy.top, folder));
      if (entries?.every(({ name }) => empty.has(childOf(folder, name)))) empty.add(folder);
    }
    return [...empty].reverse();
  }

  revertFolders(folders = this.came): void {
    const { copy, original } = this.replica;
    const writer = new Writer(copy);
    const isEmpty = (top: string, folder: string) => ifReachable(() => readFolder(top, folder))?.length === 0;
    for (const folder of folders.toReversed()) {
      if (writer.stat(folder)?.isDirectory() && isEmpty(copy.top, folder)) writer.remove(folder);
    }
    for (const folder of this.went.filter(
      (each) => original.folders.has(each) && isEmpty(original.top, each),
    )) {
      const isFree = [...ancestorsOf(folder), folder].every((path) => !isFileOrLink(writer.stat(path)));
      if (isFree) writer.folder(folder);
    }
  }
}
