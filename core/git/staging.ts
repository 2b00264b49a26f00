// Reads the staging area without git, since most git commands that could list or rewrite it may run a filter.
import { closeSync, fstatSync, openSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { ABSENT, unless } from '../disk';
import { EXTENDED, HEADER_BYTES, IndexFile, STAT_BYTES, extensionsOf, hashBytesOf } from './index-file';
import { IndexWriter } from './index-writer';
import type { Algorithm, Repository } from './repository';

export interface Staging {
  /** The entries as version 2 or 3, in one piece. */
  index: IndexFile;
  /** The file as git wrote it, or its joined form if it was split. */
  bytes: Buffer;
  /** Undefined when the repository has no index yet. */
  stats?: Stats;
}

/** Undefined when the index is damaged. */
export function readStaging({
  gitDir,
  algorithm,
}: Pick<Repository, 'gitDir' | 'algorithm'>): Staging | undefined {
  const file = unless(ABSENT, () => openSync(join(gitDir, 'index'), 'r'));
  if (file === undefined) {
    const index = new IndexWriter(algorithm).finish();
    return { index, bytes: index.bytes };
  }
  try {
    const stats = fstatSync(file);
    const bytes = readFileSync(file);
    const index = parseIndex(bytes, algorithm);
    const link = index.extensions().get('link');
    if (!link) return { index, bytes, stats };
    const joined = joinSplit(index, link, gitDir);
    return { index: joined, bytes: joined.bytes, stats };
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    closeSync(file);
  }
}

/** Throws a RangeError for anything but an index of version 2, 3 or 4. */
export function parseIndex(bytes: Buffer, algorithm: Algorithm): IndexFile {
  const version = bytes.toString('latin1', 0, 4) === 'DIRC' ? bytes.readUInt32BE(4) : 0;
  if (version === 4) return expandNames(bytes, algorithm);
  if (version !== 2 && version !== 3) throw new RangeError('Not an index that Gatehouse can read.');
  const index = new IndexFile(bytes, algorithm);
  if (index.start(index.count) > bytes.length) throw new RangeError('The index is cut short.');
  return index;
}

/** Extensions that hold state (resolved conflicts, sparseness). The rest are caches, which git rebuilds. */
export function lastingExtensions(index: IndexFile): [string, Buffer][] {
  return [...index.extensions()].filter(([name]) => name === 'REUC' || name === 'sdir');
}

/** Version 4 writes each name as a count of bytes to drop from the one before, and the bytes to add. */
function expandNames(bytes: Buffer, algorithm: Algorithm): IndexFile {
  const writer = new IndexWriter(algorithm);
  const flagsAt = STAT_BYTES + hashBytesOf(algorithm);
  let name = Buffer.alloc(0);
  let at = HEADER_BYTES;
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const head = bytes.subarray(at, at + flagsAt + (bytes.readUInt16BE(at + flagsAt) & EXTENDED ? 4 : 2));
    at += head.length;
    // Seven bits to a byte, the highest first, and no number has two forms.
    let dropped = -1;
    for (let byte = 0x80; byte & 0x80;)
      dropped = (dropped + 1) * 0x80 + ((byte = bytes.readUInt8(at++)) & 0x7f);
    const end = bytes.indexOf(0, at);
    if (end === -1) throw new RangeError('The index is cut short.');
    name = Buffer.concat([name.subarray(0, name.length - dropped), bytes.subarray(at, end)]);
    writer.add(head, name);
    at = end + 1;
  }
  return writer.finish(extensionsOf(bytes, at, algorithm));
}

/** A split index holds replacements for entries of a shared file, then additions; two bitmaps say which go and which are replaced. */
function joinSplit(index: IndexFile, link: Buffer, gitDir: string): IndexFile {
  const hashBytes = hashBytesOf(index.algorithm);
  const entries: { head: Buffer; name: Buffer; stage: number }[] = [];
  let own = 0;
  const sharedHash = link.toString('hex', 0, hashBytes);
  if (/[^0]/.test(sharedHash)) {
    const bytes = unless(ABSENT, () => readFileSync(join(gitDir, `sharedindex.${sharedHash}`)));
    const shared = parseIndex(bytes ?? Buffer.alloc(0), index.algorithm);
    const deleted = readBitmap(link, hashBytes, shared.count);
    const replaced = readBitmap(link, deleted.end, shared.count);
    for (let entry = 0; entry < shared.count; entry++) {
      const [source, at] = replaced.bits[entry] ? [index, own++] : [shared, entry];
      if (deleted.bits[entry]) continue;
      entries.push({ head: source.head(at), name: shared.name(entry), stage: source.stage(at) });
    }
  }
  for (; own < index.count; own++) {
    entries.push({ head: index.head(own), name: index.name(own), stage: index.stage(own) });
  }
  const writer = new IndexWriter(index.algorithm);
  entries.sort((a, b) => a.name.compare(b.name) || a.stage - b.stage);
  for (const { head, name } of entries) writer.add(head, name);
  return writer.finish(lastingExtensions(index));
}

/** EWAH: a 64-bit marker gives a run of like words, and how many literal words follow it. */
function readBitmap(data: Buffer, start: number, size: number): { bits: Uint8Array; end: number } {
  const bits = new Uint8Array(size);
  if (start === data.length) return { bits, end: start };
  const end = start + 8 + 8 * data.readUInt32BE(start + 4);
  for (let at = start + 8, bit = 0; at < end;) {
    const marker = data.readBigUInt64BE(at);
    const run = 64 * Number((marker >> 1n) & 0xffffffffn);
    bits.fill(Number(marker & 1n), bit, bit + run);
    bit += run;
    at += 8;
    for (let literals = Number(marker >> 33n); literals > 0; literals--, at += 8) {
      const word = data.readBigUInt64BE(at);
      for (let place = 0n; place < 64n; place++) bits[bit++] = Number((word >> place) & 1n);
    }
  }
  return { bits, end: end + 4 };
}
