import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, because the suite often shares its cores. */
export const PATIENCE_MS = 90_000;

/** Repeats `check` until it stops throwing, and gives its result; in the end, throws its last error. */
export async function until<T>(check: () => T | Thenable<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
