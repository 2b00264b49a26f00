import type { NoAnswer } from '../cogs/types';
import type { Settings } from '../settings/schema';
import type { Progress } from './progress';
import { ending, Halt, type Ending } from './steps';

type Limits = Settings['limits'];

export const MINUTE_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const reached = (limit: 'attempts' | 'minutes' | 'cost_usd', value: number) =>
  ending(
    'unresolved',
    `The limit on ${limit === 'cost_usd' ? 'cost' : limit} was reached (limits.${limit}: ${value}).`,
    limit,
  );

export function costLimit(progress: Progress, limits: Limits): Ending | undefined {
  return progress.spentUsd > 0 && progress.spentUsd >= limits.cost_usd
    ? reached('cost_usd', limits.cost_usd)
    : undefined;
}

/** The limit that forbids another attempt, if any. */
export function limitOnAttempt(progress: Progress, limits: Limits): Ending | undefined {
  return progress.attemptsUsed >= limits.attempts
    ? reached('attempts', limits.attempts)
    : costLimit(progress, limits);
}

/** Aborts, with a Halt, when the run's minutes are used up. */
export function deadline(progress: Progress, limits: Limits): AbortSignal {
  const controller = new AbortController();
  const left = Math.min(limits.minutes * MINUTE_MS - progress.activeMs, LONGEST_TIMER_MS);
  setTimeout(() => controller.abort(new Halt(reached('minutes', limits.minutes))), Math.max(left, 0)).unref();
  return controller.signal;
}

/** How a run ends when a Cog could not be asked. Neither case says anything about the model. */
export function unreachable({ kind, reason }: Exclude<NoAnswer, { kind: 'unusable' }>): Ending {
  return ending('unresolved', reason, kind === 'outage' ? 'outage' : 'environment');
}
