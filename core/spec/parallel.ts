import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Batch, type SharedWork, readBatches } from './batches';
import type { SpecFolder } from './folder';
import { ALL_KINDS } from './layout';

/** A thread costs about as much to start and warm up as reading this many files. */
const FILES_PER_THREAD = 2000;
/** V8 keeps a second core busy for each, compiling and collecting garbage. */
const CORES_PER_THREAD = 2;
const MOST_THREADS = 4;

/** Reads every file of the folders, on several threads when there are enough to pay for that. */
export async function readInParallel(folders: SpecFolder[]): Promise<void> {
  const owners: SpecFolder[] = [];
  const work: SharedWork = { jobs: [], next: new Int32Array(new SharedArrayBuffer(4)) };
  for (const folder of folders) {
    for (const kind of ALL_KINDS) {
      for (const name of folder.names(kind)) {
        owners.push(folder);
        work.jobs.push({ kind, path: folder.pathOf(kind, name) });
      }
    }
  }
  let finish = () => {};
  let unread = work.jobs.length;
  const store = ({ from, files }: Batch) => {
    files.forEach((file, index) => owners[from + index]?.put(file));
    unread -= files.length;
    if (unread === 0) finish();
  };
  const threads = Math.floor(
    Math.min(availableParallelism() / CORES_PER_THREAD, MOST_THREADS, unread / FILES_PER_THREAD),
  );
  const workers = threads > 1 ? await startWorkers(threads - 1, work) : [];
  // What a failed worker had taken is read by its folder when it is asked for.
  for (const worker of workers) worker.on('message', store).on('error', () => finish());
  for (const batch of readBatches(work)) store(batch);
  if (unread > 0) await new Promise<void>((resolve) => (finish = resolve));
  for (const worker of workers) worker.unref();
}

async function startWorkers(count: number, workerData: SharedWork) {
  const { Worker } = await import('node:worker_threads');
  return Array.from({ length: count }, () => new Worker(join(__dirname, 'reader.js'), { workerData }));
}
