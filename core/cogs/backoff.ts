import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext, NoAnswer } from './types';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

/** The wait, in milliseconds, that a reply's headers ask for. */
export function requestedWait(headers: Record<string, string | undefined>, now: number): number | undefined {
  const after = headers['retry-after'] || 'none';
  return [
    Number(headers['retry-after-ms'] || NaN),
    Number(headers['x-ms-retry-after-ms'] || NaN),
    Number(after) * 1000,
    Date.parse(after) - now,
  ].find((ms) => ms >= 0);
}

/** Waits out the transport faults of one question, and says when they have lasted too long. */
export function startBackoff(cog: string, outageMs: number, context: CallContext) {
  let faults = 0;
  let deadline = 0;
  return {
    /** The service answered, so the next fault starts another outage. */
    reset(): void {
      faults = 0;
    },

    async wait(reason: string, requestedMs = 0): Promise<NoAnswer | undefined> {
      if (faults === 0) deadline = Date.now() + outageMs;
      const left = deadline - Date.now();
      if (left <= 0 || requestedMs > left) {
        const asked = requestedMs > 0 ? ` It asks for a wait of ${Math.ceil(requestedMs / 1000)} s.` : '';
        return { kind: 'outage', reason: `The service behind Cog \`${cog}\` is down.${asked} ${reason}` };
      }
      const growing = Math.min(FIRST_WAIT_MS * 2 ** faults++, LONGEST_WAIT_MS) * (1 - Math.random() / 4);
      const until = new Date(Date.now() + Math.max(requestedMs, Math.min(growing, left)));
      await context.onBackoff({ cog, until, reason });
      const { signal } = context;
      // A timer may fire a millisecond early.
      await sleep(Math.max(0, until.getTime() - Date.now()) + 2, undefined, { signal }).catch(() =>
        signal.throwIfAborted(),
      );
      return undefined;
    },
  };
}
