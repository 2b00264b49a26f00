// A run's headings and its summary, which the live transcript and the text report share.
import { concernsOf } from '../../core/report/concerns';
import { endingOf, requestFacts } from '../../core/report/ending';
import { goalText, moreText, reasonsOf } from '../../core/report/words';
import { countText, joined, oneLine, type Parts } from '../../core/text';
import type { EventOf, Wait } from '../../core/track/events';
import { readAttachment } from '../../core/track/runs';
import type { RunView } from '../../core/track/view';
import { diffLines, factLines, fileLines, heading, indented, markedLines, outcomeLine } from '../layout';
import { colour, inline } from '../output';

/** How much the end of a run shows; `gatehouse report` has the rest. */
const DIFF_LINES = 200;

export function runHeading({ run, start }: RunView): string {
  return heading(oneLine(goalText(start?.goal)), `run ${run}`);
}

export function attemptHeading({ attempt, cog, task }: EventOf<'attempt'>): string {
  return heading(`Attempt ${attempt}`, joined(cog, task && `task ${task}`));
}

/** What a person needs in order to answer: the change, the Gates, the signals and the findings. */
function requestLines(root: string, view: RunView, wait: Wait, mostDiffLines: number): Parts {
  const { held, findings } = wait;
  const diff = diffLines((held?.diff && root && readAttachment(root, view.run, held.diff)) ?? '');
  const more = moreText(diff.length, mostDiffLines, 'line');
  const title = (text: string) => ['', `  ${colour.bold(inline(text))}`];
  return [
    held && [title(`The held change: ${countText(held.files.length, 'file')}`), fileLines(held.files)],
    diff.length > 0 && ['', diff.slice(0, mostDiffLines)],
    more && `    … ${more}: gatehouse report ${view.run}`,
    title(`Why it needs you: ${concernsOf(view, wait).join(' · ')}`),
    reasonsOf(wait).map((reason) => indented(reason, '  ')),
    factLines(requestFacts(wait)),
    findings.trim() !== '' && [`  ${colour.dim('Findings')}`, indented(findings, '    ')],
  ];
}

/** How a run stands: what it waits for, if anything, and then the summary. */
export function closingLines(root: string, view: RunView, mostDiffLines = DIFF_LINES): Parts {
  const { reason, totals, lastWords, caveats, files, where, next, ...label } = endingOf(view);
  return [
    view.status === 'waiting' && view.wait && requestLines(root, view, view.wait, mostDiffLines),
    '',
    outcomeLine(label, totals),
    indented(reason, '  '),
    lastWords && [`  ${inline(lastWords.title)}:`, indented(lastWords.text, '  │ ')],
    markedLines('warning', caveats),
    files.length > 0
      ? [`  ${countText(files.length, 'file')} changed, ${inline(where)}:`, fileLines(files)]
      : view.end && !view.end.resumable && !view.subject && '  No files changed.',
    next.length > 0 && ['', factLines(next)],
  ];
}
