import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault } from '../faults';
import { attend, presenceName, presencesIn } from './presence';

const PATIENCE_MS = 10 * 60_000;

interface Waiting {
  signal?: AbortSignal;
  patienceMs?: number;
}

/** Does the work while this process holds the folder's lock. */
export async function withLock<T>(
  folder: string,
  work: () => T | Promise<T>,
  waiting: Waiting = {},
): Promise<T> {
  const release = await lock(folder, waiting);
  try {
    return await work();
  } finally {
    release();
  }
}

/**
 * Waits until no other process holds the lock, and returns its release. Each contender writes its own file and then
 * looks for another's, so two cannot both win. A dead process's file is ignored.
 */
async function lock(folder: string, { signal, patienceMs = PATIENCE_MS }: Waiting): Promise<() => void> {
  const file = join(folder, presenceName(randomUUID()));
  const deadline = Date.now() + patienceMs;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (let pause = 2; ; pause = Math.min(2 * pause, 100)) {
    writeFileSync(file, '');
    const release = attend(file);
    const other = presencesIn(folder, { sweep: true }).find((presence) => presence.file !== file);
    if (!other) return release;
    release();
    if (Date.now() > deadline) {
      throw new Fault(
        `Process ${other.pid} has been using this project's checkpoints for ten minutes. If it is not Gatehouse, delete ${other.file}.`,
      );
    }
    signal?.throwIfAborted();
    await sleep(pause * (0.5 + Math.random()));
  }
}
