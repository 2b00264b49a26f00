import { endingOf } from '../../core/report/ending';
import { describeStep } from '../../core/report/steps';
import { STAGE_WORDS, countText, joined } from '../../core/report/words';
import type { EventOf, RunEvent } from '../../core/track/events';
import { readAttachment } from '../../core/track/runs';
import { isStep, type RunView } from '../../core/track/view';
import { attemptHeading, diffLines, endingLines, requestLines, runHeading, stepLines } from './lines';

/** How much the end of a run shows; `gatehouse report` has the rest. */
const BRIEF = { diffLines: 200, displaced: 2 };

type Check = EventOf<'guard' | 'gate'>;

/** How a run stands: what it waits for, if anything, and then the summary. */
export function closingLines(root: string, view: RunView, most = BRIEF): string[] {
  const wait = view.status === 'waiting' ? view.wait : undefined;
  const diff = wait?.held?.diff && root && readAttachment(root, view.run, wait.held.diff);
  const lines = diff ? diffLines(diff) : [];
  const shown = lines.slice(0, most.diffLines);
  const more = lines.length - shown.length;
  if (more > 0) shown.push(`    … ${countText(more, 'more line')}: gatehouse report ${view.run}`);
  return [
    ...(wait ? requestLines(wait, shown) : []),
    '',
    ...endingLines(endingOf(view), view, most.displaced),
  ];
}

function passedChecks(checks: Check[]): string[] {
  const [first] = checks;
  if (!first) return [];
  const guards = checks.filter(({ type }) => type === 'guard').length;
  const gates = checks.length - guards;
  const detail = joined(
    guards > 0 && `${countText(guards, 'Guard')} passed`,
    gates > 0 && `${countText(gates, 'Gate')} said proceed`,
  );
  return stepLines({ mark: 'passed', title: STAGE_WORDS[first.stage], detail, notes: [] });
}

/** Turns events into lines as they come. The checks of a stage that found nothing share one line. */
export function createTranscript(view: RunView): (event: RunEvent) => string[] {
  let passed: Check[] = [];
  let introduced = false;

  function linesOf(event: RunEvent): string[] {
    if (event.type === 'attempt') return ['', attemptHeading(event)];
    if (event.type === 'end') return closingLines(view.start?.root ?? '', view);
    // A wait is told in full by the `end` that follows it.
    if (!isStep(event) || event.type === 'wait') return [];
    const gap = event.type === 'task' && event.state === 'running' ? [''] : [];
    return [...gap, ...stepLines(describeStep(event))];
  }

  return (event) => {
    const lines = introduced ? [] : [runHeading(view)];
    introduced = true;
    const check = event.type === 'guard' || event.type === 'gate' ? event : undefined;
    if (check?.stage !== passed[0]?.stage) {
      lines.push(...passedChecks(passed));
      passed = [];
    }
    if (check && describeStep(check).mark === 'passed') passed.push(check);
    else lines.push(...linesOf(event));
    return lines;
  };
}
