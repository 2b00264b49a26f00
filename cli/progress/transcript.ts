import { describeEntry } from '../../core/report/entries';
import { STAGE_WORDS } from '../../core/report/words';
import { countText, flatten, joined, oneLine, type Parts } from '../../core/text';
import { type Check, isCheck, type RunEvent } from '../../core/track/events';
import { isEntry, type RunView } from '../../core/track/view';
import { entryLines } from '../layout';
import { colour, inline } from '../output';
import { attemptHeading, closingLines, runHeading } from './lines';

const hasPassed = (check: Check) => describeEntry(check).mark === 'passed';

function taskHeading({ tasks }: RunView, id: string): string {
  const index = tasks.findIndex((task) => task.id === id);
  const description = oneLine(tasks[index]?.description ?? id);
  return `${colour.bold(`Task ${index + 1} of ${tasks.length}`)}  ${inline(description)}`;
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

/** Turns events into lines as they come. The checks of a stage that found nothing share one line. */
export function createTranscript(view: RunView): (event: RunEvent) => string[] {
  let stage: Check[] = [];
  let introduced = false;
  let shownFailure: string | undefined;

  function linesOf(event: RunEvent): Parts {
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
    const check = isCheck(event) ? event : undefined;
    const judging = event.type === 'reply' && event.purpose === 'judge';
    if (check?.stage !== stage[0]?.stage && !judging) {
      lines.push(...passedChecks(stage));
      stage = [];
    }
    if (check) stage.push(check);
    return check && hasPassed(check) ? lines : flatten([lines, linesOf(event)]);
  };
}
