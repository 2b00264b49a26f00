import type { SpecFile } from './file';
import type { Kind } from './layout';
import { readSpec } from './read';
import { disk } from './source';

/** What every reading thread is given. */
export interface SharedWork {
  jobs: { kind: Kind; path: string }[];
  /** In shared memory: the index of the first job that nobody has taken. */
  next: Int32Array;
}

export interface Batch {
  from: number;
  files: SpecFile<Kind>[];
}

const BATCH_SIZE = 32;

/** Takes jobs until none are left. No thread is given a share, so none waits for one that started late. */
export function* readBatches({ jobs, next }: SharedWork): Generator<Batch> {
  for (let from; (from = Atomics.add(next, 0, BATCH_SIZE)) < jobs.length;) {
    const files = jobs
      .slice(from, from + BATCH_SIZE)
      .map(({ kind, path }) => readSpec(kind, path, disk.read(path)));
    yield { from, files };
  }
}
