import { type LoopState, isStop } from '../spec/words';
import type { EventOf, RunEvent } from './events';
import { addSpend, spendOf, type Spend } from './spend';

/** An event that is worth a line of its own. */
export type Entry = Exclude<RunEvent, { type: 'start' | 'activity' | 'tree' | 'attempt' | 'end' }>;

/**
 * `rejected`: a Gate, a Guard or a person sent it back. `taken_over`: a person went on from it.
 * `unfinished`: the run ended before it was judged.
 */
export type AttemptState = LoopState | 'running' | 'waiting' | 'rejected' | 'taken_over' | 'unfinished';

export interface AttemptView {
  type: 'attempt';
  attempt: number;
  cog: string;
  task?: string;
  /** The checkpoint that it started from. */
  before: string;
  at: string;
  /** Working time: a wait for a person is not counted. */
  ms: number;
  state: AttemptState;
  /** Why it is in that state, in a few words. */
  reason?: string;
  kept: boolean;
  cost: Spend;
  /** The latest of each kind. */
  reply?: EventOf<'reply'>;
  patch?: Extract<EventOf<'patch'>, { outcome: 'applied' }>;
  tests?: EventOf<'tests'>;
  iteration?: EventOf<'iteration'>;
  escalation?: EventOf<'escalation'>;
  entries: Entry[];
}

/** An attempt that is still `running` when its run stops is `unfinished`. */
export function settled(attempt: AttemptView): AttemptView {
  return attempt.state === 'running' ? { ...attempt, state: 'unfinished' } : attempt;
}

/** False for tests run on altered code on purpose: their failures say nothing about the change. */
export function isOfTheWork({ purpose }: EventOf<'tests'>): boolean {
  return !['verify', 'reach', 'experiment', 'guards'].includes(purpose);
}

function takeControllerState(attempt: AttemptView): void {
  attempt.state = attempt.iteration?.state ?? 'running';
  attempt.reason = attempt.iteration?.reason;
}

/** Whether this run of the tests is the one to show. A confirmation on a few tests does not replace the full run, nor does one of other packages. */
export function isNews(tests: EventOf<'tests'>): boolean {
  if (tests.purpose === 'further') return false;
  return isOfTheWork(tests) && !(tests.selected && tests.purpose === 'confirm' && tests.status === 'passed');
}

export function applyToAttempt(attempt: AttemptView, entry: Entry): void {
  switch (entry.type) {
    case 'reply':
      attempt.cost = addSpend(attempt.cost, spendOf(entry));
      if (entry.purpose === 'repair') attempt.reply = entry;
      return;
    case 'patch':
      if (entry.outcome === 'applied') attempt.patch = entry;
      return;
    case 'tests':
      if (isNews(entry)) attempt.tests = entry;
      return;
    case 'iteration':
      Object.assign(attempt, { iteration: entry, kept: entry.kept });
      return takeControllerState(attempt);
    case 'escalation':
      attempt.escalation = entry;
      return;
    case 'gate':
      if (!isStop(entry.action)) return;
      Object.assign(attempt, { state: 'rejected', reason: `stopped by Gate ${entry.gate}`, kept: false });
      return;
    case 'rejected':
      Object.assign(attempt, { state: 'rejected', reason: entry.reason, kept: false });
      return;
    case 'resume':
      if (attempt.state === 'waiting') takeControllerState(attempt);
      return;
    case 'wait':
      if (entry.editing && attempt.state === 'taken_over') return;
      Object.assign(attempt, { state: 'waiting', reason: entry.reasons[0] ?? entry.unverified?.[0] });
      return;
    case 'review':
      if (entry.decision === 'approve') return takeControllerState(attempt);
      attempt.state = entry.decision === 'edit' ? 'taken_over' : 'rejected';
      Object.assign(attempt, { reason: entry.note, kept: false });
      return;
    default:
  }
}
