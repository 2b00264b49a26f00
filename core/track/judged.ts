// What the Gates make of a change that no run made. Paths start at the project's root.
import type { Action } from '../spec/words';
import type { Counts, Failure } from '../testing/types';

/** `message` is a sentence or two, and does not repeat the path. */
export interface Finding {
  path: string;
  line: number;
  message: string;
}

/** `stop` and `fail` refuse the change, whoever approves it. `person` waits for an approval. */
export type Effect = 'stop' | 'fail' | 'person';

export interface Hold {
  /** The id of a Gate or a Guard, or `tests`. */
  by: string;
  kind: 'gate' | 'guard' | 'tests';
  /** As the Gate has it. A required Guard that failed has `retry`, with the effect `fail`. */
  action: Action;
  effect: Effect;
  /** A few plain words, and then the reason as a sentence. */
  title: string;
  reason: string;
  reviewers: string[];
  /** At least one. */
  findings: Finding[];
}

export interface SortedTests {
  counts: Counts | null;
  /** They passed before the change. */
  broken: Failure[];
  /** They fail, and were not there before. */
  added: Failure[];
  /** They failed before too. */
  old: Failure[];
  /** They fail, and the earlier code could not be tested as it was. */
  unsure?: Failure[];
  /** They failed, and then passed on the same code. */
  flaky: Failure[];
  /** The names of those that failed before and pass now. */
  fixed: string[];
}

export interface GateVerdict {
  outcome: 'passed' | 'waiting' | 'failed' | 'stopped';
  /** The most severe first. With an approval, those for a person are answered. */
  holds: Hold[];
  approved_by?: string;
  /** Absent when they did not run. */
  tests?: SortedTests;
  size: { files: number; added: number; removed: number };
  /** What holds nothing: it was there before the change, it failed only once, or new failures are allowed. */
  notes: (Finding & { by: string; why: 'old' | 'flaky' | 'new' })[];
  /** The Gates that decided, and the checks that did not run, each with why. */
  gates: string[];
  unchecked: string[];
}

const EFFECTS: Effect[] = ['stop', 'fail', 'person'];

export function bySeverity(holds: Hold[]): Hold[] {
  return holds.toSorted((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect));
}

export function outcomeOf(holds: Hold[], approved: boolean): GateVerdict['outcome'] {
  const effect = bySeverity(holds)[0]?.effect;
  if (effect === 'stop') return 'stopped';
  if (effect === 'fail') return 'failed';
  return effect && !approved ? 'waiting' : 'passed';
}
