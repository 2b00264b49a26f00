import { createHash } from 'node:crypto';
import {
  EXTENDED,
  HEADER_BYTES,
  IndexFile,
  NAME_LENGTH,
  STAT_BYTES,
  hashBytesOf,
  padded,
} from './index-file';
import type { Algorithm } from './repository';

/** Builds an index from entries given in git's order. */
export class IndexWriter {
  private bytes = Buffer.alloc(1 << 16);
  private length = HEADER_BYTES;
  private count = 0;
  private version = 2;

  constructor(private readonly algorithm: Algorithm) {}

  /** Adds an entry with the stat data, hash and flags of `head`. */
  add(head: Buffer, name: Buffer): void {
    const flagsAt = STAT_BYTES + hashBytesOf(this.algorithm);
    const start = this.reserve(padded(head.length + name.length));
    this.bytes.set(head, start);
    this.bytes.set(name, start + head.length);
    const flags = (head.readUInt16BE(flagsAt) & ~NAME_LENGTH) | Math.min(name.length, NAME_LENGTH);
    this.bytes.writeUInt16BE(flags, start + flagsAt);
    if (flags & EXTENDED) this.version = 3;
    this.count++;
  }

  copy(source: IndexFile, first: number, end: number): void {
    if (first === end) return;
    const start = this.reserve(source.start(end) - source.start(first));
    source.bytes.copy(this.bytes, start, source.start(first), source.start(end));
    this.version = Math.max(this.version, source.bytes.readUInt32BE(4));
    this.count += end - first;
  }

  finish(extensions: Iterable<[string, Buffer]> = []): IndexFile {
    for (const [name, data] of extensions) {
      const start = this.reserve(8 + data.length);
      this.bytes.write(name, start, 'latin1');
      this.bytes.writeUInt32BE(data.length, start + 4);
      this.bytes.set(data, start + 8);
    }
    this.bytes.write('DIRC');
    this.bytes.writeUInt32BE(this.version, 4);
    this.bytes.writeUInt32BE(this.count, 8);
    const sum = createHash(this.algorithm).update(this.bytes.subarray(0, this.length)).digest();
    const start = this.reserve(sum.length);
    this.bytes.set(sum, start);
    return new IndexFile(this.bytes.subarray(0, this.length), this.algorithm);
  }

  private reserve(size: number): number {
    if (this.length + size > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], 2 * (this.length + size));
    }
    this.length += size;
    return this.length - size;
  }
}
