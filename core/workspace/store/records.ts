import { existsSync } from 'node:fs';
import { noSuchCheckpoint } from '../find';
import type { Checkpoint, SnapshotOptions, UndoNote } from '../types';
import { randomName, type StoreFolder } from './folder';

export interface CheckpointRecord extends Checkpoint {
  /** The blob of its tree. */
  tree: string;
  /** Milliseconds, and fractions of one to keep apart checkpoints made within it. */
  order: number;
  /** In format 1: when a restore, an apply or a run last replaced this state. */
  undone?: number;
  /** Of an undo point: the blob of the tree after the change. `tree` is the one before it. */
  after?: string;
  /** Of the undo point of an undo: the point that it took back. */
  reverses?: string;
}

export interface PointOptions {
  undoes: UndoNote;
  run?: string;
  reverses?: string;
  theirs?: string[];
}

export function treesOf({ tree, after }: CheckpointRecord): string[] {
  return after === undefined ? [tree] : [tree, after];
}

export function recordName(id: string): string {
  return `checkpoints/${id}.json`;
}

export function publicPart(record: CheckpointRecord): Checkpoint {
  const { id, created, label, origin, named, run, undoes, takenBack = false, theirs } = record;
  return {
    id,
    created,
    label,
    origin,
    named,
    ...(run && { run }),
    ...(undoes && { undoes, takenBack }),
    ...(theirs && { theirs }),
  };
}

export class Records {
  /** Whether any was added since the store last asked. */
  added = false;
  private order = 0;

  constructor(private readonly folder: StoreFolder) {}

  add(
    tree: string,
    { label = '', origin = 'user', run }: SnapshotOptions,
    point?: PointOptions & { after: string },
  ): CheckpointRecord {
    let id = randomName();
    while (existsSync(this.folder.path(recordName(id)))) id = randomName();
    const now = Date.now();
    this.order = Math.max(now, this.order + 0.01);
    const named = origin === 'user' && label !== '';
    const created = new Date(now).toISOString();
    const record = { id, created, label, origin, named, run, tree, order: this.order, ...point };
    this.save(record);
    this.added = true;
    return record;
  }

  save(record: CheckpointRecord): void {
    this.folder.write(recordName(record.id), JSON.stringify(record));
  }

  find(id: string): CheckpointRecord | undefined {
    return /^[0-9a-f]{8}$/.test(id) ? this.folder.readJson<CheckpointRecord>(recordName(id)) : undefined;
  }

  get(id: string): CheckpointRecord {
    const record = this.find(id);
    if (record) return record;
    throw noSuchCheckpoint(id);
  }

  remove(id: string): void {
    this.folder.remove(recordName(id));
  }

  /** Newest first. */
  all(): CheckpointRecord[] {
    return this.folder
      .names('checkpoints')
      .flatMap((name) => this.folder.readJson<CheckpointRecord>(`checkpoints/${name}`) ?? [])
      .sort((a, b) => b.order - a.order);
  }
}
