import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Batch, type SharedWork, readBatches } from './batches';
import type { SpecFolder } from './folder';
import { ALL_KINDS } from './layout';

/** A thread costs about as much to start and warm up as reading this many files. */
const FILES_PER_THREAD = 1500;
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
  const { promise: allRead, resolve } = withResolver();
  let unread = work.jobs.length;
  const store = ({ from, files }: Batch) => {
    files.forEach((file, index) => owners[from + index]?.put(file));
    unread -= files.length;
    if (unread === 0) resolve();
  };
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(unread / FILES_PER_THREAD));
  const workers = threads > 1 ? await startWorkers(threads - 1, work) : [];
  // What a failed worker had taken is read by its folder when it is asked for.
  for (const worker of workers) worker.on('message', store).on('error', resolve);
  for (const batch of readBatches(work)) store(batch);
  if (unread > 0) await allRead;
  for (const worker of workers) worker.unref();
}

async function startWorkers(count: number, workerData: SharedWork) {
  const { Worker } = await import('node:worker_threads');
  return Array.from({ length: count }, () => new Worker(join(__dirname, 'reader.js'), { workerData }));
}

function withResolver() {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => (resolve = settle));
  return { promise, resolve };
}
