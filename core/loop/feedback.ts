import type { TestRun } from '../testing/types';
import { BLOCKED, type Judgement } from '../track/loop-states';

const FAILURES_TOLD = 5;

export function failingNames({ failures }: TestRun): string {
  return failures
    .slice(0, FAILURES_TOLD)
    .map(({ test }) => test)
    .join(', ');
}

/** What the Cog is told of its last attempt. */
export function feedbackOn({ state, reason }: Judgement, kept: boolean, detail: string): string {
  if (kept) return 'Your last change helped and was kept. Fix what still fails.';
  if (reason === BLOCKED) return `The Cog before you gave up. ${detail}`;
  if (state === 'no_output') return `Nothing of your last reply could be used: ${detail}`;
  const lead =
    state === 'progress' || state === 'flaky'
      ? 'Your last change did not work, and was undone.'
      : 'Your last change made no difference, and was undone. Try another approach.';
  return `${lead} With it:\n${detail}`;
}
