import { setupOf } from '../../core/report/facts';
import { describeStep } from '../../core/report/steps';
import { readAttachment, readView } from '../../core/track/runs';
import { chaptersOf, type Step } from '../../core/track/view';
import { attemptHeading, diffLines, factLines, runHeading, stepLines } from './lines';
import { closingLines } from './transcript';

const UNFINISHED = stepLines({ mark: 'skipped', title: 'Unfinished', detail: 'never judged', notes: [] });
const WHOLE = { diffLines: Infinity, displaced: Infinity };

/** What the terminal showed of a run, with every check on a line of its own and nothing cut short. */
export function textReport(root: string, run: string, { diffs }: { diffs?: boolean }): string {
  const view = readView(root, run);
  const told = (steps: Step[]) => steps.flatMap((step) => stepLines(describeStep(step)));
  const diffOf = (name: string | undefined) => {
    const diff = diffs && name && readAttachment(root, run, name);
    return diff ? ['', ...diffLines(diff)] : [];
  };
  const story = chaptersOf(view).flatMap((chapter) =>
    Array.isArray(chapter)
      ? ['', ...told(chapter)]
      : [
          '',
          attemptHeading(chapter),
          ...told(chapter.steps),
          ...(chapter.state === 'unfinished' ? UNFINISHED : []),
          ...diffOf(chapter.patch?.diff),
        ],
  );
  return [runHeading(view), ...factLines(setupOf(view)), ...story, ...closingLines(root, view, WHOLE)].join(
    '\n',
  );
}
