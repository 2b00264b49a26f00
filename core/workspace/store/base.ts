import type { Stats } from 'node:fs';
import { readIfThere } from '../../disk';
import { Fault } from '../../faults';
import { FIELD, IndexFile } from '../../git/index-file';
import { childOf, parentOf } from '../../git/names';
import type { Algorithm } from '../../git/repository';
import { groupBy } from '../../group-by';
import type { FileVersion } from '../types';
import type { StoreFolder } from './folder';

/** Why a checkpoint does not hold a name. */
export type Gap =
  | 'ignored folder'
  | 'environment'
  | 'unreadable folder'
  | 'repository'
  | 'state'
  | 'large'
  | 'unreadable'
  | 'special';

export function isFolderGap(gap: Gap): boolean {
  return gap !== 'large' && gap !== 'unreadable' && gap !== 'special';
}

export const PERMISSIONS = 0o7777;
/** A flag in `marks`: the file was copied to the store's blobs, and is not among the base's git objects. */
export const RAW = 0x1000;
/** A flag in `marks`: the file changed so shortly before the base was made that git could miss a further edit. */
export const YOUNG = 0x2000;

export interface BaseRecord {
  folders: [path: string, mode: number, signature: string][];
  gaps: [path: string, gap: Gap][];
  /** The blob of the user's index whose objects the base holds. */
  staged?: string;
}

/**
 * One whole state of the tree, which checkpoints share. Its table of files is a git index of our own making, so
 * that git can compare it with the disk; `marks` adds two bytes an entry, for the full mode and the flags.
 */
export class Base {
  readonly folders: Map<string, number>;
  readonly signatures: Map<string, string>;
  readonly gaps: Map<string, Gap>;
  private branches?: Map<string, string[]>;

  constructor(
    readonly id: string,
    readonly index: IndexFile,
    private readonly marks: Buffer,
    readonly record: BaseRecord,
  ) {
    this.folders = new Map(record.folders.map(([path, mode]) => [path, mode]));
    this.signatures = new Map(record.folders.map(([path, , signature]) => [path, signature]));
    this.gaps = new Map(record.gaps);
  }

  static load(folder: StoreFolder, id: string, algorithm: Algorithm): Base {
    const record = folder.readJson<BaseRecord>(`bases/${id}/base.json`);
    const [table, marks] = ['index', 'marks'].map((name) => readIfThere(folder.path('bases', id, name)));
    if (!record || !table || !marks || table.length < 12 || marks.length !== 2 * table.readUInt32BE(8)) {
      throw new Fault(`The checkpoint store is damaged: ${folder.path('bases', id)} is not whole.`);
    }
    return new Base(id, new IndexFile(table, algorithm), marks, record);
  }

  save(folder: StoreFolder): void {
    folder.write(`bases/${this.id}/index`, this.index.bytes);
    folder.write(`bases/${this.id}/marks`, this.marks);
    folder.write(`bases/${this.id}/base.json`, JSON.stringify(this.record));
  }

  get(path: string): FileVersion | undefined {
    const entry = this.index.find(path);
    return entry === undefined ? undefined : this.version(entry);
  }

  version(entry: number): FileVersion {
    const { index } = this;
    const type = index.isSymlink(entry) ? 'symlink' : 'file';
    return { hash: index.hash(entry), mode: this.mode(entry), type, size: index.field(entry, FIELD.size) };
  }

  mode(entry: number): number {
    return this.marks.readUInt16LE(2 * entry) & PERMISSIONS;
  }

  /** Whether the file on disk still has the entry's stat data and mode. */
  describes(entry: number, stats: Stats): boolean {
    return this.index.matches(entry, stats) && this.mode(entry) === modeOf(stats);
  }

  entriesWith(flag: number): number[] {
    const entries = [];
    for (let entry = 0; entry < this.index.count; entry++) {
      if ((this.marks[2 * entry + 1] ?? 0) & (flag >> 8)) entries.push(entry);
    }
    return entries;
  }

  /** The paths of the files, folders and gaps directly in a folder. */
  childrenOf(folder: string): string[] {
    this.branches ??= byParent([...this.folders.keys(), ...this.gaps.keys()]);
    const children = [...(this.branches.get(folder) ?? [])];
    const depth = childOf(folder, '').length;
    const [first, end] = this.index.range(folder);
    for (let entry = first; entry < end;) {
      const path = this.index.path(entry);
      const slash = path.indexOf('/', depth);
      if (slash === -1) children.push(path);
      entry = slash === -1 ? entry + 1 : this.index.range(path.slice(0, slash))[1];
    }
    return children;
  }
}

export function byParent(paths: string[]): Map<string, string[]> {
  return groupBy(paths.filter(Boolean), parentOf);
}

export const LINK_MODE = 0o777;

export function modeOf(stats: Stats): number {
  return stats.isSymbolicLink() ? LINK_MODE : stats.mode & PERMISSIONS;
}
