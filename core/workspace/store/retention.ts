import { isListed } from '../find';
import type { CheckpointRecord } from './records';

export const DAY_MS = 86_400_000;
const LIFETIME_MS = 30 * DAY_MS;
const UNDO_GRACE_MS = 7 * DAY_MS;
/** The newest checkpoints stay for a minute, since an operation in progress may be about to use them. */
const FRESH = { count: 3, ms: 60_000 };
const MOST_CHECKPOINTS = 5000;

export interface Retention {
  /** These go. */
  expired: CheckpointRecord[];
  /** These go, in this order, for as long as the store is over its quota. */
  spare: CheckpointRecord[];
}

/** Sorts checkpoints, given newest first. Those in neither list are never pruned. */
export function retentionOf(
  records: CheckpointRecord[],
  { now, runs, all }: { now: number; /** Live or held. */ runs: Set<string>; all: boolean },
): Retention {
  const lastUse = (record: CheckpointRecord) => record.undone ?? record.order;
  const isUndo = (record: CheckpointRecord) => record.origin === 'undo' || record.undone !== undefined;
  const fresh = records.slice(0, FRESH.count).filter(({ order }) => now - order < FRESH.ms);
  const isKept = (record: CheckpointRecord) =>
    record.named ||
    (record.run !== undefined && runs.has(record.run)) ||
    (isUndo(record) && now - lastUse(record) < UNDO_GRACE_MS) ||
    (!all && fresh.includes(record));
  const oldestFirst = records.filter((record) => !isKept(record)).reverse();
  const candidates = [...oldestFirst.filter((record) => !isListed(record)), ...oldestFirst.filter(isListed)];
  const isExpired = (record: CheckpointRecord, place: number) =>
    all || now - lastUse(record) > LIFETIME_MS || place < records.length - MOST_CHECKPOINTS;
  return {
    expired: candidates.filter(isExpired),
    spare: candidates.filter((record, place) => !isExpired(record, place)),
  };
}
