import type { TestRun } from '../testing/types';
import type { Judgement } from '../track/loop-states';

const FAILURES_TOLD = 5;
const OUTPUT_TOLD = 1500;

export function describeFailure({ failures, output, status, runner }: TestRun): string {
  if (status === 'passed') return '';
  if (failures.length === 0) return output.slice(-OUTPUT_TOLD).trim();
  const lines = failures
    .slice(0, FAILURES_TOLD)
    .map(
      ({ test, exception, assertion }) =>
        `- ${[test, exception, assertion.slice(0, OUTPUT_TOLD / 3)].filter(Boolean).join(': ')}`,
    );
  const more = failures.length - lines.length;
  // Unknown output does not say which message belongs to which test.
  const raw = runner === 'generic' && failures.length > 1 ? [output.slice(-OUTPUT_TOLD).trim()] : [];
  return [...lines, ...(more > 0 ? [`- and ${more} more`] : []), ...raw].join('\n');
}

export function failingNames({ failures }: TestRun): string {
  return failures
    .slice(0, FAILURES_TOLD)
    .map(({ test }) => test)
    .join(', ');
}

/** What the Cog is told of its last attempt. */
export function feedbackOn({ state }: Judgement, kept: boolean, detail: string): string {
  if (kept) return 'Your last change helped and was kept. Fix what still fails.';
  if (state === 'no_output') return `Nothing of your last reply could be used: ${detail}`;
  const lead =
    state === 'progress' || state === 'flaky'
      ? 'Your last change did not work, and was undone.'
      : 'Your last change made no difference, and was undone. Try another approach.';
  return `${lead} With it:\n${detail}`;
}
