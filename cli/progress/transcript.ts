import { endingOf } from '../../core/report/ending';
import { describeEntry } from '../../core/report/entries';
import { STAGE_WORDS } from '../../core/report/words';
import { countText, joined } from '../../core/text';
import type { EventOf, RunEvent } from '../../core/track/events';
import { readAttachment } from '../../core/track/runs';
import { isEntry, type RunView } from '../../core/track/view';
import {
  attemptHeading,
  diffLines,
  endingLines,
  requestLines,
  runHeading,
  entryLines,
  taskHeading,
} from './lines';

/** How much the end of a run shows; `gatehouse report` has the rest. */
const DIFF_LINES = 200;

type Check = EventOf<'guard' | 'gate'>;

/** How a run stands: what it waits for, if anything, and then the summary. */
export function closingLines(root: string, view: RunView, mostDiffLines = DIFF_LINES): string[] {
  const wait = view.status === 'waiting' ? view.wait : undefined;
  const diff = wait?.held?.diff && root && readAttachment(root, view.run, wait.held.diff);
  const lines = diff ? diffLines(diff) : [];
  const shown = lines.slice(0, mostDiffLines);
  const more = lines.length - shown.length;
  if (more > 0) shown.push(`    … ${countText(more, 'more line')}: gatehouse report ${view.run}`);
  return [...(wait ? requestLines(view, wait, shown) : []), '', ...endingLines(endingOf(view), view)];
}

/** The stage gets a tick only if these were all its checks. */
function passedChecks(checks: Check[]): string[] {
  const passed = checks.filter(hasPassed);
  const [first] = passed;
  if (!first) return [];
  const all = passed.length === checks.length;
  const counted = (type: Check['type'], noun: string, verb: string) => {
    const count = passed.filter((check) => check.type === type).length;
    return count > 0 && `${countText(count, all ? noun : `other ${noun}`)} ${verb}`;
  };
  const detail = joined(counted('guard', 'Guard', 'passed'), counted('gate', 'Gate', 'said proceed'));
  return entryLines({ mark: all ? 'passed' : 'info', title: STAGE_WORDS[first.stage], detail, notes: [] });
}

function hasPassed(check: Check): boolean {
  return describeEntry(check).mark === 'passed';
}

/** Turns events into lines as they come. The checks of a stage that found nothing share one line. */
export function createTranscript(view: RunView): (event: RunEvent) => string[] {
  let stage: Check[] = [];
  let introduced = false;
  let shownFailure: string | undefined;

  function linesOf(event: RunEvent): string[] {
    if (event.type === 'attempt') return ['', attemptHeading(event)];
    if (event.type === 'end') return closingLines(view.start?.root ?? '', view);
    if (event.type === 'task' && event.state === 'running') return ['', taskHeading(view, event.task)];
    // A wait is told in full by the `end` that follows it.
    if (!isEntry(event) || event.type === 'wait') return [];
    const line = describeEntry(event);
    if (event.type !== 'tests') return entryLines(line);
    const repeated = event.fingerprint === shownFailure;
    shownFailure = event.fingerprint;
    return entryLines(repeated ? { ...line, notes: [] } : line);
  }

  return (event) => {
    const lines = introduced ? [] : [runHeading(view)];
    introduced = true;
    const check = event.type === 'guard' || event.type === 'gate' ? event : undefined;
    const judging = event.type === 'reply' && event.purpose === 'judge';
    if (check?.stage !== stage[0]?.stage && !judging) {
      lines.push(...passedChecks(stage));
      stage = [];
    }
    if (check) stage.push(check);
    return check && hasPassed(check) ? lines : [...lines, ...linesOf(event)];
  };
}
