import { setupOf } from '../../core/report/facts';
import { describeEntry } from '../../core/report/entries';
import { readAttachment, readView } from '../../core/track/runs';
import { chaptersOf, type Entry } from '../../core/track/view';
import { attemptHeading, diffLines, factLines, runHeading, entryLines } from './lines';
import { closingLines } from './transcript';

const UNFINISHED = entryLines({ mark: 'skipped', title: 'Unfinished', detail: 'never judged', notes: [] });

/** What the terminal showed of a run, with every check on a line of its own and nothing cut short. */
export function textReport(root: string, run: string, { diffs }: { diffs?: boolean }): string {
  const view = readView(root, run);
  const told = (entries: Entry[]) => entries.flatMap((step) => entryLines(describeEntry(step)));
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
          ...told(chapter.entries),
          ...(chapter.state === 'unfinished' ? UNFINISHED : []),
          ...diffOf(chapter.patch?.diff),
        ],
  );
  return [
    runHeading(view),
    ...factLines(setupOf(view)),
    ...story,
    ...closingLines(root, view, Infinity),
  ].join('\n');
}
