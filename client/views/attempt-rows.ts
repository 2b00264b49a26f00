import { describeAttempt } from '../../core/report/entries';
import { TASK_WORDS } from '../../core/report/words';
import { joined, stacked } from '../../core/text';
import type { AttemptView, RunView, TaskView } from '../../core/track/view';
import type { Target } from '../target';
import { MARK_ICONS, STATE_ICONS } from './icons';
import { type Row, PAGE } from './row';
import { lineRow, sequenceRows, entryRow, failureTarget, textsOf, type RunTarget } from './entry-rows';

/** The latest attempt before this one that changed anything. */
export function patchBefore(view: RunView, attempt: number): AttemptView | undefined {
  return view.attempts.findLast((earlier) => earlier.attempt < attempt && earlier.patch);
}

export function failingLine({ tests, patch }: AttemptView): Target | undefined {
  const at = tests?.failures.flatMap(({ locations }) => locations)[0];
  return at && failureTarget(at, patch);
}

/** The attempt, and after it the escalation that it led to. */
function attemptRows(attempt: AttemptView, view: RunView, run: RunTarget): Row[] {
  const target = { ...run, attempt: attempt.attempt };
  const line = describeAttempt(attempt);
  // Beside failures, the count of passes would only push the cost and the time out of a narrow side bar.
  const brief = attempt.tests?.failing ? { ...attempt, tests: { ...attempt.tests, counts: null } } : attempt;
  const row: Row = {
    ...lineRow(`attempt:${attempt.attempt}`, line),
    description: describeAttempt(brief).detail,
    icon: STATE_ICONS[attempt.state] ?? MARK_ICONS[line.mark],
    target,
    flags: [
      'attempt',
      attempt.patch && 'patched',
      attempt.patch && patchBefore(view, attempt.attempt) && 'comparable',
      textsOf(attempt.tests).length > 0 && 'tested',
      textsOf(attempt.reply).length > 0 && 'asked',
      failingLine(attempt) && 'failing',
    ],
    children: () =>
      sequenceRows(attempt.entries, target, (entry, key) =>
        entry.type === 'escalation' ? [] : [entryRow(entry, key, target, attempt.patch)],
      ),
  };
  return attempt.escalation
    ? [row, entryRow(attempt.escalation, `escalation:${attempt.attempt}`, target)]
    : [row];
}

/**
 * Returns a function that gives an attempt's rows. Older attempts are folded into pages, each drawn where its first
 * attempt would be, so that a long run costs little more to draw than a short one.
 */
export function rowsAmong(attempts: AttemptView[], view: RunView, target: RunTarget) {
  const folded = Math.max(0, Math.floor(attempts.length / PAGE) - 1) * PAGE;
  const places = new Map(attempts.map((attempt, place) => [attempt, place]));
  return (attempt: AttemptView): Row[] => {
    const place = places.get(attempt);
    if (place === undefined) return [];
    if (place >= folded) return attemptRows(attempt, view, target);
    if (place % PAGE > 0) return [];
    const page = attempts.slice(place, place + PAGE);
    const label = `Attempts ${attempt.attempt} to ${page.at(-1)?.attempt}`;
    const children = () => page.flatMap((earlier) => attemptRows(earlier, view, target));
    return [{ key: `attempts:${attempt.attempt}`, label, icon: { id: 'archive' }, children }];
  };
}

export function taskRow(task: TaskView, view: RunView, target: RunTarget): Row {
  const { word, mark } = TASK_WORDS[task.state];
  const after = task.depends_on.length > 0 && `After ${task.depends_on.join(', ')}`;
  const children = () => task.attempts.flatMap(rowsAmong(task.attempts, view, target));
  const halted = task.state === 'running' && view.status !== 'running';
  return {
    // A row unfolds by itself only when it is new, so a task that starts gets a new one.
    key: `task:${task.id}:${task.attempts.length > 0}`,
    label: `Task ${task.id}`,
    description: joined(halted ? 'Unfinished' : word, task.reason ?? task.description),
    tooltip: stacked(`${task.id}: ${task.description}`, after, joined(word, task.reason)),
    icon: halted || task.state === 'pending' ? { id: 'circle-large' } : MARK_ICONS[mark],
    expanded: true,
    children: task.attempts.length > 0 ? children : undefined,
  };
}
