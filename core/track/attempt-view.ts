import type { LoopState } from '../loop/states';
import type { EventOf, RunEvent } from './events';
import { addSpend, spendOf, type Spend } from './spend';

/** An event that is worth a line of its own. */
export type Step = Exclude<RunEvent, { type: 'start' | 'activity' | 'tree' | 'attempt' | 'end' }>;

/** `rejected`: a Gate, a Guard or a person sent it back. `unfinished`: the run ended before it was judged. */
export type AttemptState = LoopState | 'running' | 'waiting' | 'rejected' | 'unfinished';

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
  steps: Step[];
}

/** As it stands once nothing works on it any more. */
export function settled(attempt: AttemptView): AttemptView {
  return attempt.state === 'running' ? { ...attempt, state: 'unfinished' } : attempt;
}

export function applyToAttempt(attempt: AttemptView, step: Step): void {
  switch (step.type) {
    case 'reply':
      attempt.cost = addSpend(attempt.cost, spendOf(step));
      if (step.purpose === 'repair') attempt.reply = step;
      return;
    case 'patch':
      if (step.outcome === 'applied') attempt.patch = step;
      return;
    case 'tests':
      attempt.tests = step;
      return;
    case 'iteration':
      Object.assign(attempt, { iteration: step, state: step.state, reason: step.reason, kept: step.kept });
      return;
    case 'escalation':
      attempt.escalation = step;
      return;
    case 'gate':
      if (step.action !== 'stop' && step.action !== 'stop_and_escalate') return;
      Object.assign(attempt, { state: 'rejected', reason: `stopped by Gate ${step.gate}`, kept: false });
      return;
    case 'rejected':
      Object.assign(attempt, { state: 'rejected', reason: step.reason, kept: false });
      return;
    case 'wait':
      Object.assign(attempt, { state: 'waiting', reason: step.reasons[0] });
      return;
    case 'review':
      attempt.state = step.decision === 'approve' ? (attempt.iteration?.state ?? 'running') : 'rejected';
      attempt.reason = step.decision === 'approve' ? attempt.iteration?.reason : step.note;
      attempt.kept &&= step.decision === 'approve';
      return;
    default:
  }
}
