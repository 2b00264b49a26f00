import type { GuardContext, PastRun } from '../context';
import { type GuardResult, resultOf, skipped } from '../result';

const FEWEST_RUNS = 4;
const MOST_RUNS = 20;

/** A cancelled run, an outage or a broken environment says nothing about the work. */
function saysSomething({ status, cause, attempts }: PastRun): boolean {
  const ended = status === 'resolved' || status === 'unresolved' || status === 'stopped';
  return ended && attempts > 0 && cause !== 'environment' && cause !== 'outage';
}

const resolvedIn = (runs: PastRun[]) => runs.filter(({ status }) => status === 'resolved').length;

/** How far the share of resolved runs has fallen, from the older half of the latest runs to the newer half. */
export function check({ runs, run }: GuardContext): GuardResult {
  const earlier = (runs?.() ?? []).filter((summary) => summary.run !== run && saysSomething(summary));
  if (earlier.length < FEWEST_RUNS) {
    return skipped(`A trend needs ${FEWEST_RUNS} finished runs, and this project has ${earlier.length}.`);
  }
  const half = Math.floor(Math.min(earlier.length, MOST_RUNS) / 2);
  const newer = resolvedIn(earlier.slice(0, half));
  const older = resolvedIn(earlier.slice(half, 2 * half));
  const trend = `${newer} of the last ${half} runs resolved, against ${older} of the ${half} before.`;
  return resultOf(newer < older ? [trend] : [], { regression_rate: Math.max(0, older - newer) / half });
}
