// The entry point of `dist/reader.js`, the worker that `parallel.ts` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { type SharedWork, readBatches } from './batches';

for (const batch of readBatches(workerData as SharedWork)) parentPort?.postMessage(batch);
