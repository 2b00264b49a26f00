import type { Signals } from '../spec/words';

export type GuardResult =
  /** `findings` is what a Cog or a person needs to act on the result. */
  { status: 'passed' | 'failed'; signals: Signals; findings: string } | { status: 'skipped'; reason: string };

const MAX_FINDINGS = 30;

export function skipped(reason: string): GuardResult {
  return { status: 'skipped', reason };
}

/** Failed when there are problems, which become the findings, a line each. */
export function resultOf(problems: string[], signals: Signals): GuardResult {
  const more = problems.length - MAX_FINDINGS;
  const lines = more > 0 ? [...problems.slice(0, MAX_FINDINGS), `… and ${more} more.`] : problems;
  return { status: problems.length > 0 ? 'failed' : 'passed', signals, findings: lines.join('\n') };
}

export const NO_CHANGE_YET = skipped('There is no change to check at this stage.');
