// Whether a judged turn goes back to the agent.
import type { Settings } from '../spec/settings';
import type { GateVerdict, Hold } from '../track/judged';
import { judgeAttempt } from '../track/controller';
import type { Observation } from '../track/loop-states';
import { digestOf } from '../digest';
import type { Turn } from './conversation';

interface Seen {
  verdict: GateVerdict;
  /** Fingerprints of the turn's change and of the tests' result, or none if nothing changed since it was sent back. */
  prints?: { patch: string; failure?: string };
}

type Limits = Pick<Settings['limits'], 'attempts' | 'thrashing'>;

export type Decision =
  | { next: 'send_back'; holds: Hold[]; sending: Turn['sendings'][number] }
  /** `why` is set when the agent is let go with a failure. */
  | { next: 'end'; why?: string };

const nameOf = ({ kind, by }: Hold) => `${kind} ${by}`;

function observe(failing: Hold[], { patch, failure }: NonNullable<Seen['prints']>): Observation {
  const parts = failing.map(({ kind, by, findings }) =>
    kind === 'tests' ? failure : [by, findings.map(({ path, message }) => [path, message])],
  );
  return { kind: 'failed', patch, failure: digestOf(parts) };
}

function reasonToLetGo(observations: Observation[], limits: Limits): string | undefined {
  const { state, next, reason } = judgeAttempt({ startingFailure: '', observations }, limits);
  if (next === 'give_up') return `The checks are flaky: ${reason}.`;
  if (next === 'escalate') return `The agent ${state === 'stalled' ? 'stalled' : 'is thrashing'}: ${reason}.`;
  return observations.length >= limits.attempts
    ? `The agent has used its ${limits.attempts} attempts.`
    : undefined;
}

/** A failure goes back until the loop controller gives up on the agent. A Gate's `retry` or `stop` goes back once. */
export function decide(seen: Seen, sendings: Turn['sendings'], limits: Limits): Decision {
  const { holds } = seen.verdict;
  if (seen.verdict.outcome === 'passed') return { next: 'end' };
  const told = new Set(sendings.flatMap(({ once }) => once));
  const once = holds.filter(
    (hold) =>
      (hold.effect === 'stop' || (hold.effect === 'person' && hold.action === 'retry')) &&
      !told.has(nameOf(hold)),
  );
  const failing = holds.filter(({ effect }) => effect === 'fail');
  const latest = seen.prints ? observe(failing, seen.prints) : sendings.at(-1)?.observed;
  const observed = failing.length > 0 ? latest : undefined;
  const why =
    observed && reasonToLetGo([...sendings.flatMap((each) => each.observed ?? []), observed], limits);
  const sent = holds.filter((hold) => once.includes(hold) || (!why && failing.includes(hold)));
  if (sent.length === 0) return { next: 'end', why };
  return { next: 'send_back', holds: sent, sending: { observed, once: once.map(nameOf) } };
}
