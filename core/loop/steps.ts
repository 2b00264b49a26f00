import type { Answer } from '../gates/evaluate';
import type { Stage } from '../spec/words';
import type { Delivery, End, Outcome, Request } from '../track/events';

export interface Ending {
  to: 'end';
  outcome: Outcome;
  reason: string;
  cause?: End['cause'];
  /** Set when a change was handed over. */
  delivery?: Delivery;
}

/** What a phase of the run asks for next. */
export type Step =
  | { to: 'baseline' | 'plan' | 'attempt' | 'trial' | 'hand_over' }
  | { to: 'stage'; stage: Stage; answer?: Answer; gitTampering?: string[]; unverified?: string[] }
  /** The held change is tested again, on a project that has moved on, before `next`. */
  | { to: 'retest'; next: Step }
  | { to: 'wait'; request: Request }
  | Ending;

export function ending(outcome: Outcome, reason: string, cause?: Ending['cause']): Ending {
  return { to: 'end', outcome, reason, cause };
}

/** A wait that no Gate asked for. */
export function waitFor(
  stage: Request['stage'],
  action: Request['action'],
  reasons: string[],
  findings = '',
): Extract<Step, { to: 'wait' }> {
  return {
    to: 'wait',
    request: { stage, action, reasons, findings, gates: [], guards: [], reviewers: [], signals: {} },
  };
}

/** Work that cannot go on as it is: it is neither thrown away nor handed to a Cog unasked. */
export function holdAgain(reason: string, findings = ''): Step {
  return waitFor('in_flight', 'pause', [reason], findings);
}

/** Thrown to leave whatever phase the run is in, and end it. */
export class Halt extends Error {
  constructor(readonly ending: Ending) {
    super(ending.reason);
  }
}
