// Git's index, versions 2 and 3 (gitformat-index), read in place: an entry costs nothing until it is asked for.
import { createHash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { decodePath, encodePath } from './names';
import type { Algorithm } from './repository';

export const HEADER_BYTES = 12;
export const STAT_BYTES = 40;
export const EXTENDED = 0x4000;
export const NAME_LENGTH = 0x0fff;
/** Where each 32-bit number of an entry lies. A time is seconds, then nanoseconds. */
export const FIELD = { ctime: 0, mtime: 8, dev: 16, ino: 20, mode: 24, uid: 28, gid: 32, size: 36 } as const;

export function hashBytesOf(algorithm: Algorithm): number {
  return algorithm === 'sha1' ? 20 : 32;
}

/** An entry ends in one to eight NULs. */
export function padded(length: number): number {
  return (length + 8) & ~7;
}

export class IndexFile {
  readonly count: number;
  private readonly view: DataView;
  private readonly starts: Uint32Array;
  private readonly flagsAt: number;
  private next = 0;

  constructor(
    readonly bytes: Buffer,
    readonly algorithm: Algorithm,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.flagsAt = STAT_BYTES + hashBytesOf(algorithm);
    this.count = this.view.getUint32(8);
    if (this.count * this.flagsAt > bytes.length) throw new RangeError('The index is cut short.');
    this.starts = new Uint32Array(this.count + 1);
    this.starts[0] = HEADER_BYTES;
    for (let entry = 0; entry < this.count; entry++) {
      this.starts[entry + 1] = this.start(entry) + padded(this.nameEnd(entry) - this.start(entry));
    }
  }

  start(entry: number): number {
    return this.starts[entry] ?? 0;
  }

  nameStart(entry: number): number {
    return this.start(entry) + this.flagsAt + (this.flags(entry) & EXTENDED ? 4 : 2);
  }

  private nameEnd(entry: number): number {
    const length = this.flags(entry) & NAME_LENGTH;
    const start = this.nameStart(entry);
    const end = length < NAME_LENGTH ? start + length : this.bytes.indexOf(0, start);
    if (end < start) throw new RangeError('The index is cut short.');
    return end;
  }

  private flags(entry: number): number {
    return this.view.getUint16(this.start(entry) + this.flagsAt);
  }

  field(entry: number, field: number): number {
    return this.view.getUint32(this.start(entry) + field);
  }

  /** In milliseconds, by the same sum as Node's, so that equal times compare equal. */
  time(entry: number, field: number): number {
    return this.field(entry, field) * 1e3 + this.field(entry, field + 4) / 1e6;
  }

  name(entry: number): Buffer {
    return this.bytes.subarray(this.nameStart(entry), this.nameEnd(entry));
  }

  path(entry: number): string {
    return decodePath(this.bytes, this.nameStart(entry), this.nameEnd(entry));
  }

  /** A quick test that knows only ASCII: false may also mean that the name has other letters. */
  private isNamed(entry: number, path: string): boolean {
    const start = this.nameStart(entry);
    for (let at = 0; at < path.length; at++) {
      const letter = path.charCodeAt(at);
      if (letter > 0x7f || letter !== this.bytes[start + at]) return false;
    }
    return start + path.length === this.nameEnd(entry);
  }

  /** Everything but the name: stat data, hash and flags. */
  head(entry: number): Buffer {
    return this.bytes.subarray(this.start(entry), this.nameStart(entry));
  }

  hash(entry: number): string {
    return this.bytes.toString('hex', this.start(entry) + STAT_BYTES, this.start(entry) + this.flagsAt);
  }

  stage(entry: number): number {
    return (this.flags(entry) >> 12) & 3;
  }

  /** Merged, and none of assume-unchanged, skip-worktree and intent-to-add. */
  isPlain(entry: number): boolean {
    return this.flags(entry) <= NAME_LENGTH;
  }

  isSymlink(entry: number): boolean {
    return this.field(entry, FIELD.mode) >>> 12 === 0o12;
  }

  /** The entries under a folder that are neither submodules nor folders of a sparse index. */
  blobs(folder: string): number[] {
    const [first, end] = this.range(folder);
    const entries = [];
    for (let entry = first; entry < end; entry++) {
      if (this.field(entry, FIELD.mode) >>> 12 === 0o10 || this.isSymlink(entry)) entries.push(entry);
    }
    return entries;
  }

  /** Whether the file is untouched since the entry was made. */
  matches(entry: number, stats: Stats): boolean {
    return (
      this.time(entry, FIELD.ctime) === stats.ctimeMs &&
      this.time(entry, FIELD.mtime) === stats.mtimeMs &&
      this.field(entry, FIELD.size) === stats.size &&
      this.field(entry, FIELD.ino) === stats.ino >>> 0 &&
      this.isSymlink(entry) === stats.isSymbolicLink()
    );
  }

  /** The first entry whose name does not sort before the key. */
  private lowerBound(key: Buffer): number {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (key.compare(this.bytes, this.nameStart(middle), this.nameEnd(middle)) > 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Quickest when paths are asked for in the index's order. Of a conflict, it gives any stage. */
  find(path: string): number | undefined {
    if (this.next < this.count && this.isNamed(this.next, path)) return this.next++;
    const key = encodePath(path);
    const entry = this.lowerBound(key);
    if (entry === this.count || !key.equals(this.name(entry))) return undefined;
    this.next = entry + 1;
    return entry;
  }

  /** The entries under a folder, given with or without its final slash. */
  range(folder: string): [first: number, end: number] {
    if (!folder) return [0, this.count];
    const bare = folder.replace(/\/$/, '');
    // "0" is the letter after "/".
    return [this.lowerBound(encodePath(`${bare}/`)), this.lowerBound(encodePath(`${bare}0`))];
  }

  /** Whether there is an entry at this path, or under it. */
  holds(folder: string): boolean {
    const [first, end] = this.range(folder);
    return first < end || this.find(folder) !== undefined;
  }

  /** A hash of what is staged under a folder. It leaves out stat data, which any `git status` rewrites. */
  digest(folder: string): string {
    const [first, end] = this.range(folder);
    const offset = this.start(first);
    const entries = new DataView(new Uint8Array(this.bytes.subarray(offset, this.start(end))).buffer);
    for (let entry = first; entry < end; entry++) {
      const start = this.start(entry) - offset;
      for (let field = 0; field < STAT_BYTES; field += 4) {
        if (field !== FIELD.mode) entries.setUint32(start + field, 0);
      }
    }
    return createHash('sha1').update(entries).digest('hex');
  }

  /** The hashes of the blobs under a folder that `other` does not have at the same path. */
  blobsBeyond(other: IndexFile | undefined, folder: string): string[] {
    const hashes = new Set<string>();
    const [from, stop] = other?.range(folder) ?? [0, 0];
    let at = from;
    for (const entry of this.blobs(folder)) {
      let order = 1;
      while (other && at < stop && (order = this.order(entry, other, at)) > 0) at++;
      if (order !== 0 || other?.hash(at) !== this.hash(entry)) hashes.add(this.hash(entry));
    }
    return [...hashes];
  }

  /** Compares an entry's name with that of an entry of another index. */
  order(entry: number, other: IndexFile, at: number): number {
    const [start, end] = [this.nameStart(entry), this.nameEnd(entry)];
    return this.bytes.compare(other.bytes, other.nameStart(at), other.nameEnd(at), start, end);
  }

  extensions(): Map<string, Buffer> {
    return extensionsOf(this.bytes, this.start(this.count), this.algorithm);
  }
}

export function extensionsOf(bytes: Buffer, from: number, algorithm: Algorithm): Map<string, Buffer> {
  const extensions = new Map<string, Buffer>();
  for (let at = from; at + 8 <= bytes.length - hashBytesOf(algorithm);) {
    const end = at + 8 + bytes.readUInt32BE(at + 4);
    extensions.set(bytes.toString('latin1', at, at + 4), bytes.subarray(at + 8, end));
    at = end;
  }
  return extensions;
}
