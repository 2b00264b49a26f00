import { mayBill, USUAL_COST_LIMIT } from '../cogs/cost';
import type { Settings } from '../spec/settings';
import { listRuns } from '../track/runs';
import { attemptsUsed, unpricedCogs } from '../track/standing';
import type { RunView } from '../track/view';
import type { RunInputs } from './inputs';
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

/** The limit on cost holds for a race as a whole. One that the user set also forbids spending blindly. */
export function costLimit(state: RunView, { root, race, settings }: RunInputs): Ending | undefined {
  const { cost_usd: given } = settings.limits;
  const unpriced = given === undefined ? [] : unpricedCogs(state);
  const blind = settings.cogs.find((cog) => mayBill(cog) && unpriced.includes(cog.id));
  if (blind) {
    const lack = blind.price ? 'It reports no tokens' : 'Give it a `price`';
    const reason = `What Cog \`${blind.id}\` spent is unknown, so \`limits.cost_usd\` cannot hold. ${lack}. If it is free or on a flat rate, set \`price: { input: 0, output: 0 }\`.`;
    return ending('unresolved', reason, 'cost_usd');
  }
  const siblings = race
    ? listRuns(root).filter(({ run }) => run !== state.run && race.runs.includes(run))
    : [];
  const spent = [state, ...siblings].reduce((sum, { cost }) => sum + cost.usd, 0);
  const limit = given ?? USUAL_COST_LIMIT;
  return spent > 0 && spent >= limit ? reached('cost_usd', limit) : undefined;
}

/** The limit that forbids another attempt, if any. `more` attempts count as used already. */
export function limitOnAttempt(state: RunView, inputs: RunInputs, more = 0): Ending | undefined {
  const { attempts } = inputs.settings.limits;
  return attemptsUsed(state) + more >= attempts ? reached('attempts', attempts) : costLimit(state, inputs);
}

/** Aborts, with a Halt, when the run's minutes are used up. */
export function deadline(state: RunView, limits: Limits): AbortSignal {
  const controller = new AbortController();
  const left = Math.min(limits.minutes * MINUTE_MS - state.ms, LONGEST_TIMER_MS);
  setTimeout(() => controller.abort(new Halt(reached('minutes', limits.minutes))), Math.max(left, 0)).unref();
  return controller.signal;
}
