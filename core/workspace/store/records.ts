import { existsSync } from 'node:fs';
import { noSuchCheckpoint } from '../find';
import type { Checkpoint, SnapshotOptions } from '../types';
import { randomName, type StoreFolder } from './folder';

export interface CheckpointRecord extends Checkpoint {
  /** The blob of its tree. */
  tree: string;
  /** Milliseconds, and fractions of one to keep apart checkpoints made within it. */
  order: number;
  /** When a restore, an apply or a run last replaced this state. */
  undone?: number;
}

export function recordName(id: string): string {
  return `checkpoints/${id}.json`;
}

export function publicPart({ id, created, label, origin, named, run }: CheckpointRecord): Checkpoint {
  return { id, created, label, origin, named, ...(run === undefined ? {} : { run }) };
}

export class Records {
  /** Whether any was added since the store last asked. */
  added = false;
  private order = 0;
  private first?: CheckpointRecord;

  constructor(private readonly folder: StoreFolder) {}

  add(tree: string, { label = '', origin = 'user', run }: SnapshotOptions): CheckpointRecord {
    let id = randomName(4);
    while (existsSync(this.folder.path(recordName(id)))) id = randomName(4);
    const now = Date.now();
    this.order = Math.max(now, this.order + 0.01);
    const named = origin === 'user' && label !== '';
    const record = {
      id,
      created: new Date(now).toISOString(),
      label,
      origin,
      named,
      run,
      tree,
      order: this.order,
    };
    this.save(record);
    this.added = true;
    return record;
  }

  save(record: CheckpointRecord): void {
    this.folder.write(recordName(record.id), JSON.stringify(record));
  }

  keepAsUndo(record: CheckpointRecord): void {
    this.save({ ...record, undone: Date.now() });
  }

  get(id: string): CheckpointRecord {
    const record = /^[0-9a-f]{8}$/.test(id)
      ? this.folder.readJson<CheckpointRecord>(recordName(id))
      : undefined;
    if (record) return record;
    throw noSuchCheckpoint(id);
  }

  remove(id: string): void {
    this.folder.remove(recordName(id));
  }

  /** The checkpoint that a run began with. */
  firstOf(run: string): CheckpointRecord | undefined {
    if (this.first?.run !== run) this.first = this.all().findLast((record) => record.run === run);
    return this.first;
  }

  /** Newest first. */
  all(): CheckpointRecord[] {
    return this.folder
      .names('checkpoints')
      .flatMap((name) => this.folder.readJson<CheckpointRecord>(`checkpoints/${name}`) ?? [])
      .sort((a, b) => b.order - a.order);
  }
}
