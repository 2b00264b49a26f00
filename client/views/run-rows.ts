import { stopConcerns } from '../../core/report/concerns';
import { caveatsOf, endingOf } from '../../core/report/ending';
import { progressOf, testsText } from '../../core/report/entries';
import { ageText, costText, filesText, goalText, statusLabel } from '../../core/report/words';
import { countText, joined, oneLine, stacked } from '../../core/text';
import type { RunSummary } from '../../core/track/summary';
import type { RunView } from '../../core/track/view';
import { inEditorWords } from '../text';
import { rowsAmong, taskRow } from './attempt-rows';
import { COUNTDOWN_ICON, MARK_ICONS } from './icons';
import { type Row, paged, fileRows, changeRow } from './row';
import { sequenceRows, entryRow, type RunTarget } from './entry-rows';
import { findingRows, waitRow } from './wait-rows';

function nowRow(view: RunView): Row {
  const { doing, isHeldBack, tests, clock } = progressOf(view);
  const description = joined(view.backoff?.reason, tests, clock);
  return { key: 'now', label: doing, description, icon: isHeldBack ? COUNTDOWN_ICON : { id: 'pulse' } };
}

/** What was handed over. A change in the project is compared with the files as they are now. */
function changeRows({ end, tree }: RunView, target: RunTarget): Row[] {
  if (!end?.files.length) return [];
  const { files, branch, undo } = end;
  if (!branch) {
    const row = changeRow('changed', files, { ...target, checkpoint: undo });
    return [undo ? row : { ...row, children: undefined }];
  }
  const between = { ...target, checkpoint: tree?.start, later: tree?.candidate ?? tree?.step };
  const row = {
    ...changeRow('changed', files, between),
    label: `On branch ${branch.name}`,
    description: filesText(files),
    tooltip: `Commit ${branch.commit.slice(0, 12)} on ${branch.name}. Your files were left alone.`,
    icon: { id: 'git-branch' },
  };
  return [row];
}

function caveatRows(view: RunView, target: RunTarget): Row[] {
  const sinceStart = { ...target, checkpoint: view.tree?.start };
  return caveatsOf(view).map(({ brief, text, paths }) => {
    const files = paths?.map((path) => ({ path }));
    const children = files && (() => fileRows(files, sinceStart, () => ''));
    return { label: brief, tooltip: text, icon: MARK_ICONS.warning, children };
  });
}

function endingRows(view: RunView, target: RunTarget): Row[] {
  const { reason, totals, lastWords } = endingOf(view);
  const { status, tests, start } = view;
  const passed = status === 'resolved' && tests && !start?.subject && `Tests: ${testsText(tests)}`;
  const label =
    stopConcerns(view).join(' · ') || (view.end?.files.length && passed) || inEditorWords(reason) || totals;
  const said = lastWords && {
    key: 'last-words',
    label: oneLine(lastWords.text),
    tooltip: `${lastWords.title}:\n${lastWords.text}`,
    icon: { id: 'comment' },
  };
  return [
    { key: 'ending', label, tooltip: `${inEditorWords(reason)}\n${totals}`, icon: { id: 'info' } },
    ...(said ? [said] : []),
    ...(status === 'resolved' ? [] : findingRows(view, target)),
    ...caveatRows(view, target),
    ...changeRows(view, target),
  ];
}

function timelineRows(view: RunView, target: RunTarget): Row[] {
  const planned = new Set(view.tasks.flatMap(({ attempts }) => attempts));
  const unplanned = view.attempts.filter((attempt) => !planned.has(attempt));
  const attemptRows = rowsAmong(unplanned, view, target);
  return sequenceRows(view.timeline, target, (entry, key) => {
    if (entry.type === 'attempt') return attemptRows(entry);
    if (entry.type === 'task' || entry.type === 'resume' || entry === view.wait) return [];
    const isRepeat = entry.type === 'tests' && entry.purpose === 'repeat';
    if (isRepeat && entry.fingerprint === view.baseline?.fingerprint) return [];
    const tasks = entry === view.plan ? view.tasks.map((task) => taskRow(task, view, target)) : [];
    return [entryRow(entry, key, target), ...tasks];
  });
}

/** The run's present state comes first, then its history in order. */
export function runChildren(view: RunView, target: RunTarget): Row[] {
  const timeline = timelineRows(view, target);
  if (view.status === 'running') return [nowRow(view), ...timeline];
  if (view.status === 'waiting' && view.wait) return [waitRow(view, view.wait, target), ...timeline];
  return [...endingRows(view, target), ...timeline];
}

/** It has not ended for good, and nothing works on it: it waits, or can be resumed. */
export const isHalted = ({ status, resumable }: RunSummary) => resumable && status !== 'running';
export const isUndoable = ({ files, branch, resumable }: RunSummary) => files > 0 && !branch && !resumable;

export function runDescription({ goal, racer, attempts, cost, started }: RunSummary): string {
  return joined(
    racer,
    goal && oneLine(goal, 40),
    attempts > 0 && countText(attempts, 'attempt'),
    cost.calls > 0 && costText(cost),
    ageText(started),
  );
}

export function runRows(
  root: string,
  summaries: RunSummary[],
  viewOf: (run: string) => Promise<RunView>,
): Row[] {
  const isOpen = ({ status }: RunSummary) => status === 'running' || status === 'waiting';
  const openFirst = summaries.toSorted((a, b) => Number(isOpen(b)) - Number(isOpen(a)));
  return paged(openFirst, 'Older runs', (summary) => {
    const { run, status } = summary;
    const { word, mark } = statusLabel(summary);
    const target = { root, run };
    const halted = isHalted(summary);
    return {
      key: run,
      label: word,
      description: runDescription(summary),
      tooltip: stacked(goalText(summary.goal), joined(word, summary.reason), `Run ${run}`),
      icon: MARK_ICONS[mark],
      target,
      flags: [
        'run',
        status === 'running' && 'running',
        status === 'waiting' && 'waiting',
        halted && 'halted',
        ['unresolved', 'cancelled'].includes(status) && summary.attempts > 0 && 'takeable',
        halted && status !== 'waiting' && !summary.subject && 'resumable',
        isUndoable(summary) && 'undoable',
      ],
      expanded: summary === summaries[0] || status === 'running',
      children: status === 'unreadable' ? undefined : async () => runChildren(await viewOf(run), target),
    };
  });
}
