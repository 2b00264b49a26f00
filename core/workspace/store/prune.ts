import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../../faults';
import { liveRuns } from '../claim';
import { RAW } from './base';
import { blobName } from './blobs';
import { compact } from './compact';
import { treesOf, type CheckpointRecord } from './records';
import { DAY_MS, retentionOf } from './retention';
import { markPruned, type Store, LAST_SCAN_FILE, type LastScan } from './store';

export function holdName(run: string): string {
  return `holds/${encodeURIComponent(run)}.run`;
}

/** The live runs, and those that are held. */
export function runsInUse({ folder, root }: Store): Set<string> {
  const held = folder.names('holds').map((name) => decodeURIComponent(name.replace(/\.run$/, '')));
  return new Set([...held, ...liveRuns(root)]);
}

/** How many more bytes may be added before the store is pruned. */
const ALLOWANCE_FILE = 'allowance.json';

/**
 * Prunes once a day, and whenever a twentieth of the quota has been added. It does so only after a checkpoint was
 * added, so that reading an old checkpoint never removes it.
 */
export async function pruneIfDue(store: Store): Promise<void> {
  const { folder, blobs, records } = store;
  const [written, added] = [blobs.written, records.added];
  [blobs.written, records.added] = [0, false];
  if (written === 0 && !added) return;
  const left = (folder.readJson<number>(ALLOWANCE_FILE) ?? (await store.quotaBytes()) / 20) - written;
  if (added && (left < 0 || Date.now() - store.header.pruned > DAY_MS)) await prune(store, 'old');
  else if (written > 0) folder.write(ALLOWANCE_FILE, String(left));
}

/** Removes unused blobs. A view that keeps comparing stores each version of a changing file, and adds no checkpoint. */
export async function sweepIfDue(store: Store): Promise<void> {
  if ((store.folder.readJson<number>(ALLOWANCE_FILE) ?? 0) < 0) await prune(store, 'none');
}

/** Removes checkpoints, and then all that nothing refers to. `old` removes those that are expired or over the quota. */
export async function prune(store: Store, checkpoints: 'none' | 'old' | 'all') {
  const { folder } = store;
  const quotaBytes = await store.quotaBytes();
  const now = Date.now();
  const records = store.records.all();
  const { expired, spare } = retentionOf(checkpoints === 'none' ? [] : records, {
    now,
    runs: runsInUse(store),
    all: checkpoints === 'all',
  });
  const sizes = sizesOf(store);
  const usage = new Usage(store, sizes);
  const scanned = folder.readJson<LastScan>(LAST_SCAN_FILE)?.tree;
  const prunable = new Set([...expired, ...spare]);
  if (scanned) usage.count(`tree ${scanned}`, 1);
  for (const record of records) if (!prunable.has(record)) usage.countRecord(record, 1);
  // When what must stay fills the quota by itself, removing every other checkpoint would gain next to nothing.
  const limit = Math.max(quotaBytes, usage.bytes + quotaBytes / 4);
  for (const record of prunable) usage.countRecord(record, 1);

  const removed: CheckpointRecord[] = [];
  for (const [place, record] of [...prunable].entries()) {
    if (place >= expired.length && usage.bytes <= limit) break;
    usage.countRecord(record, -1);
    removed.push(record);
  }
  // The records go first, and other processes are told to drop their caches before any content goes.
  for (const { id } of removed) store.records.remove(id);
  markPruned(store);
  folder.remove(ALLOWANCE_FILE);
  let freedBytes = 0;
  for (const [name, size] of sizes) {
    if (usage.isUsed(name)) continue;
    folder.remove(name);
    freedBytes += size;
  }
  freedBytes += await compact(store);
  return { removed: removed.length, freedBytes };
}

/** Of each blob and base, by its name in the store. An object that the repository still shares costs nothing. */
function sizesOf({ folder }: Store): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const fan of folder.names('blobs')) {
    for (const name of folder.names('blobs', fan))
      sizes.set(blobName(fan + name), ownBytes(folder.path('blobs', fan, name)));
  }
  for (const base of folder.names('bases')) sizes.set(`bases/${base}`, ownBytes(folder.path('bases', base)));
  return sizes;
}

function ownBytes(path: string): number {
  const stats = lstatSync(path);
  if (!stats.isDirectory()) return stats.nlink > 1 ? 0 : Math.max(stats.size, stats.blocks * 512 || 0);
  return readdirSync(path).reduce((sum, name) => sum + ownBytes(join(path, name)), 0);
}

/** Counts what refers to each tree, base and blob, and so how many bytes are in use. */
class Usage {
  bytes = 0;
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly sizes: Map<string, number>,
  ) {}

  isUsed(name: string): boolean {
    return (this.counts.get(name) ?? 0) > 0;
  }

  countRecord(record: CheckpointRecord, by: 1 | -1): void {
    for (const tree of treesOf(record)) this.count(`tree ${tree}`, by);
  }

  count(name: string, by: 1 | -1): void {
    const wasUsed = this.isUsed(name);
    this.counts.set(name, (this.counts.get(name) ?? 0) + by);
    if (wasUsed === this.isUsed(name)) return;
    this.bytes += by * (this.sizes.get(name) ?? 0);
    for (const part of this.partsOf(name)) this.count(part, by);
  }

  private partsOf(name: string): string[] {
    try {
      if (name.startsWith('tree ')) return this.partsOfTree(name.slice('tree '.length));
      return name.startsWith('bases/') ? this.partsOfBase(name.slice('bases/'.length)) : [];
    } catch (error) {
      // What is damaged cannot be restored anyway, and must not stop the rest from being pruned.
      if (error instanceof Fault) return [];
      throw error;
    }
  }

  private partsOfTree(hash: string): string[] {
    const { base, files, git } = this.store.treeRecord(hash);
    const staging = git?.staging;
    const blobs = [
      hash,
      ...files.flatMap(([, version]) => version?.hash ?? []),
      ...(staging ? [staging.index, ...staging.blobs] : []),
    ];
    return [`bases/${base}`, `bases/${staging?.base ?? base}`, ...blobs.map(blobName)];
  }

  private partsOfBase(id: string): string[] {
    const base = this.store.base(id);
    const raw = base.entriesWith(RAW).map((entry) => base.index.hash(entry));
    return [...raw, ...(base.record.staged ? [base.record.staged] : [])].map(blobName);
  }
}
