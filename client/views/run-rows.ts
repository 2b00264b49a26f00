import { endingOf } from '../../core/report/ending';
import { doingText, testsText } from '../../core/report/entries';
import {
  ageText,
  clockText,
  costText,
  countText,
  goalText,
  joined,
  linesText,
  oneLine,
  statusLabel,
} from '../../core/report/words';
import type { RunSummary } from '../../core/track/summary';
import type { RunView } from '../../core/track/view';
import { rowsAmong, taskRow } from './attempt-rows';
import { fileRows } from './file-rows';
import { COUNTDOWN_ICON, MARK_ICONS } from './icons';
import { paged } from './pages';
import type { Row } from './row';
import { sequenceRows, entryRow, type RunTarget } from './entry-rows';
import { waitRow } from './wait-rows';

export function isHeldBack({ backoff }: RunView): boolean {
  return backoff !== undefined && Date.parse(backoff.until) > Date.now();
}

function nowRow(view: RunView): Row {
  const elapsed = view.ms + Date.now() - Date.parse(view.updated ?? '');
  return {
    key: 'now',
    label: doingText(view),
    description: joined(view.backoff?.reason, view.tests && testsText(view.tests), clockText(elapsed)),
    icon: isHeldBack(view) ? COUNTDOWN_ICON : { id: 'pulse' },
  };
}

function endingRows(view: RunView, target: RunTarget): Row[] {
  const { reason, totals, caveats, files } = endingOf(view);
  const changed: Row = {
    key: 'changed',
    label: `${countText(files.length, 'file')} changed`,
    description: `${linesText(files)}, not committed`,
    icon: { id: 'diff-multiple' },
    children: () =>
      fileRows(files, {
        target: { ...target, checkpoint: view.end?.undo },
        detail: (file) => linesText([file]),
      }),
  };
  return [
    { key: 'ending', label: reason || totals, tooltip: `${reason}\n${totals}`, icon: { id: 'info' } },
    ...caveats.map((label, index) => ({ key: `caveat:${index}`, label, icon: MARK_ICONS.warning })),
    ...(files.length > 0 && view.end?.undo ? [changed] : []),
  ];
}

/** Versions of a person's files that a restore took out of the tree, ready to be put back. */

function timelineRows(view: RunView, target: RunTarget): Row[] {
  const planned = new Set(view.tasks.flatMap(({ attempts }) => attempts));
  const unplanned = view.attempts.filter((attempt) => !planned.has(attempt));
  const attemptRows = rowsAmong(unplanned, view, target);
  return sequenceRows(view.timeline, target, (entry, key) => {
    if (entry.type === 'attempt') return attemptRows(entry);
    if (entry.type === 'task' || entry.type === 'resume' || entry === view.wait) return [];
    const tasks = entry === view.plan ? view.tasks.map((task) => taskRow(task, view, target)) : [];
    return [entryRow(entry, key, target), ...tasks];
  });
}

/** What matters now comes first, then the run in order. */
export function runChildren(view: RunView, target: RunTarget): Row[] {
  const waiting = view.status === 'waiting' && view.wait;
  const head =
    view.status === 'running'
      ? [nowRow(view)]
      : waiting
        ? [waitRow(waiting, view.plan, target)]
        : endingRows(view, target);
  return [...head, ...timelineRows(view, target)];
}

export function runDescription({ goal, attempts, cost, started }: RunSummary): string {
  return joined(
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
  return paged(summaries, 'Older runs', (summary) => {
    const { run, status, resumable } = summary;
    const { word, mark } = statusLabel(summary);
    const target = { root, run };
    const halted = resumable && status !== 'running';
    return {
      key: run,
      label: word,
      description: runDescription(summary),
      tooltip: [goalText(summary.goal), joined(word, summary.reason), `Run ${run}`].join('\n'),
      icon: MARK_ICONS[mark],
      target,
      flags: [
        'run',
        status === 'running' && 'running',
        status === 'waiting' && 'waiting',
        halted && 'halted',
        halted && status !== 'waiting' && 'resumable',
        status === 'resolved' && summary.files > 0 && 'undoable',
      ],
      expanded: summary === summaries[0],
      children: status === 'unreadable' ? undefined : async () => runChildren(await viewOf(run), target),
    };
  });
}
