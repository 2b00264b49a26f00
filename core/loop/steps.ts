import type { Answer } from '../gates/evaluate';
import type { Stage } from '../spec/words';
import type { EventOf, Outcome, Request } from '../track/events';

export interface Ending {
  to: 'end';
  outcome: Outcome;
  reason: string;
  cause?: EventOf<'end'>['cause'];
}

/** What a phase of the run asks for next. */
export type Step =
  | { to: 'baseline' | 'attempt' | 'trial' }
  | { to: 'plan'; note?: string }
  | { to: 'stage'; stage: Stage; answer?: Answer; gitTampering?: string[] }
  /** The held change is tested again, on a tree that has moved on, before `next`. */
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
): Step {
  return {
    to: 'wait',
    request: { stage, action, reasons, findings, gates: [], guards: [], reviewers: [], signals: {} },
  };
}

/** Thrown to leave whatever phase the run is in, and end it. */
export class Halt extends Error {
  constructor(readonly ending: Ending) {
    super(ending.reason);
  }
}
