import { PERSON } from '../track/events';
import { isKeptAsStep } from '../track/standing';
import type { AttemptView, RunView } from '../track/view';
import { plain, countText, oneLine } from '../text';
import { nowPassing } from './facts';

const SUBJECT_LENGTH = 72;
const TESTS_NAMED = 10;

const wrapped = (text: string) => text.replace(/(?![^\n]{1,72}$)([^\n]{1,72})\s/gm, '$1\n');

export const trailerOf = (run?: string) => `Gatehouse-Run: ${run}`;

/** For the change up to this attempt: what was asked for, what its Cogs said of it, and which tests it makes pass. */
export function commitMessage(view: RunView, last: AttemptView | undefined): string {
  const { start, baseline, attempts, run } = view;
  const fixed = nowPassing(view, last?.tests);
  const count = (baseline?.failing ?? 0) - (last?.tests?.failing ?? 0);
  const repair =
    count === 1 && fixed[0]
      ? `Fix failing test: ${fixed[0]}`
      : `Fix ${count > 1 ? countText(count, 'failing test') : 'failing tests'}`;
  const asked = start?.goal?.trim() ?? repair;
  const subject = oneLine(asked.split('\n', 1)[0] ?? '', SUBJECT_LENGTH).replace(/\.$/, '');
  const summaries = attempts
    .filter(
      (attempt) => attempt === last || (isKeptAsStep(attempt) && attempt.attempt < (last?.attempt ?? 0)),
    )
    .flatMap(({ cog, patch }) =>
      cog !== PERSON && patch?.summary.includes(' ') ? wrapped(patch.summary.trim()) : [],
    );
  const named = fixed.slice(0, TESTS_NAMED).map((test) => `- ${oneLine(test)}`);
  const paragraphs = [
    subject,
    asked.replace(/\.$/, '') !== subject && wrapped(asked),
    ...new Set(summaries),
    named.length > 0 && !subject.endsWith(fixed[0] ?? '') && ['Now passing:', ...named].join('\n'),
    trailerOf(run),
  ];
  return `${plain(paragraphs.filter(Boolean).join('\n\n'))}\n`;
}
