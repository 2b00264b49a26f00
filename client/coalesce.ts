import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Turns a burst of requests into few rounds of `work`: never two at once, `pauseMs` apart, and always one that
 * starts after the latest request. A request resolves once that round has ended.
 */
export function coalesce(work: () => Promise<void>, pauseMs: number): () => Promise<void> {
  let ready: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (next) return next;
    const round = ready.then(() => {
      next = undefined;
      return work();
    });
    const pause = () => sleep(pauseMs, undefined, { ref: false });
    ready = round.then(pause, pause);
    next = round;
    return round;
  };
}
