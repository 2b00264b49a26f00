import { lstatSync, type Dirent } from 'node:fs';
import { COARSE_TICK_MS, isSettled } from '../../disk';
import { FIELD, STAT_BYTES, hashBytesOf } from '../../git/index-file';
import { IndexWriter } from '../../git/index-writer';
import { childOf, encodePath, onDisk, sortKey } from '../../git/names';
import type { Repository } from '../../git/repository';
import type { Staging } from '../../git/staging';
import { doubted, stampOf } from '../../git/stamp';
import { Base, RAW, YOUNG, type BaseRecord, modeOf } from '../store/base';
import { randomName } from '../store/folder';
import type { Store } from '../store/store';
import { gitModeOf } from '../types';
import { capture } from './capture';
import { findOrGap, type Coverage, type FoundOrGap } from './coverage';
import { checkCopySize, checkFileCount } from './limits';
import { trust, type Trust } from './trust';

interface Found {
  path: string;
  marks: number;
  size: number;
  /** The entry of the user's index that describes the file. */
  entry?: number;
}

/** Reads the whole tree into a new base. */
export async function makeBase(
  store: Store,
  coverage: Coverage,
  repository?: Repository,
  staging?: Staging,
): Promise<Base> {
  const id = randomName();
  const { algorithm } = store.header;
  const trusted =
    staging && repository?.algorithm === algorithm ? trust(store, id, repository, staging) : undefined;
  try {
    const record: BaseRecord = {
      folders: [],
      gaps: [],
      staged: trusted && staging && store.blobs.put(staging.bytes),
    };
    const found = walk(coverage, record, trusted);
    const { index, marks } = await tabulate(store, coverage, { found, gaps: record.gaps, trusted });
    const base = new Base(id, index, marks, record);
    base.save(store.folder);
    store.blobs.written += base.index.bytes.length;
    return store.base(id, base);
  } catch (error) {
    await trusted?.retained;
    store.folder.remove('bases', id);
    throw error;
  }
}

/** Notes the folders and gaps in the record, and gives the files in git's order. */
function walk(coverage: Coverage, record: BaseRecord, trusted: Trust | undefined): Found[] {
  const found: Found[] = [];
  let isInOrder = true;
  const visit = (path: string, wasFolder: boolean): void => {
    const stats = coverage.stat(path);
    if (typeof stats === 'string') record.gaps.push([path, stats]);
    if (typeof stats !== 'object') return;
    const isFolder = stats.isDirectory();
    // The name changed between file and folder after its folder was listed, and git sorts the two differently.
    if (isFolder !== wasFolder) isInOrder = false;
    if (isFolder) {
      const entries = coverage.entries(path);
      if (typeof entries === 'string') record.gaps.push([path, entries]);
      if (typeof entries !== 'object') return;
      record.folders.push([path, modeOf(stats), coverage.signature(stats)]);
      for (const entry of inGitOrder(entries)) visit(childOf(path, entry.name), entry.isDirectory());
      return;
    }
    const gap = coverage.fileGap(path, stats);
    if (gap) return void record.gaps.push([path, gap]);
    const mayTrust = isSettled(stats, coverage.now) && !path.endsWith('.gitignore');
    const marks = modeOf(stats) | youngMark(stats, coverage.now);
    const entry = mayTrust ? trusted?.entryFor(path, stats) : undefined;
    checkFileCount(found.push({ path, marks, size: stats.size, entry }));
  };
  visit('', true);
  return isInOrder ? found : found.sort((a, b) => (sortKey(a.path) < sortKey(b.path) ? -1 : 1));
}

/**
 * Builds the base's table. A file whose bytes git may not have is copied now, or becomes a gap if it cannot be read.
 */
async function tabulate(
  store: Store,
  coverage: Coverage,
  { found, gaps, trusted }: { found: Found[]; gaps: BaseRecord['gaps']; trusted?: Trust },
) {
  const attributeFiles = found.map(({ path }) => path).filter((path) => path.endsWith('.gitattributes'));
  const isHeld = await trusted?.judge(attributeFiles);
  let bytesToCopy = 0;
  for (const file of found) {
    if (file.entry !== undefined && isHeld?.(file.entry, file.path)) continue;
    file.entry = undefined;
    bytesToCopy += file.size;
  }
  await checkCopySize(store, bytesToCopy);
  const writer = new IndexWriter(store.header.algorithm);
  const marks = Buffer.alloc(2 * found.length);
  let count = 0;
  for (const { path, entry, marks: known } of found) {
    if (trusted && entry !== undefined) {
      if (trusted.prefix) writer.add(trusted.index.head(entry), encodePath(path));
      else writer.copy(trusted.index, entry, entry + 1);
      marks.writeUInt16LE(known, 2 * count++);
      continue;
    }
    const file = storeRaw(store, coverage, path);
    if (typeof file === 'string') gaps.push([path, file]);
    if (typeof file !== 'object') continue;
    writer.add(file.head, encodePath(path));
    marks.writeUInt16LE(file.marks, 2 * count++);
  }
  return { index: writer.finish(), marks: marks.subarray(0, 2 * count) };
}

function inGitOrder(entries: Dirent[]): Dirent[] {
  return entries
    .map((entry) => ({ entry, key: sortKey(entry.name) + (entry.isDirectory() ? '/' : '') }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ entry }) => entry);
}

export function youngMark(stats: { ctimeMs: number; mtimeMs: number }, now: number): number {
  return Math.max(stats.ctimeMs, stats.mtimeMs) > now - COARSE_TICK_MS ? YOUNG : 0;
}

function storeRaw(
  store: Store,
  coverage: Coverage,
  path: string,
): FoundOrGap<{ head: Buffer; marks: number }> {
  return findOrGap('unreadable', () => {
    const location = onDisk(store.root, path);
    // The times are read before the content, so an edit in between leaves an entry that the next scan sees as changed.
    const stamp = stampOf(lstatSync(location, { bigint: true }));
    const stats = lstatSync(location);
    const gap = coverage.fileGap(path, stats);
    if (gap) return gap;
    const version = capture(store.blobs, location, stats);
    const head = Buffer.alloc(STAT_BYTES + hashBytesOf(store.header.algorithm) + 2);
    head.write(isSettled(stats, coverage.now) ? stamp : doubted(stamp), 'latin1');
    head.writeUInt32BE(parseInt(gitModeOf(version), 8), FIELD.mode);
    head.writeUInt32BE(version.size, FIELD.size);
    head.write(version.hash, STAT_BYTES, 'hex');
    return { head, marks: version.mode | RAW | youngMark(stats, coverage.now) };
  });
}
