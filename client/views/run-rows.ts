import { stopConcerns } from '../../core/report/concerns';
import { caveatsOf, endingOf } from '../../core/report/ending';
import { doingText, testsText } from '../../core/report/entries';
import {
  ageText,
  clockText,
  costText,
  filesText,
  goalText,
  linesText,
  statusLabel,
} from '../../core/report/words';
import { countText, joined, oneLine } from '../../core/text';
import type { RunSummary } from '../../core/track/summary';
import type { RunView } from '../../core/track/view';
import { inEditorWords } from '../text';
import { rowsAmong, taskRow } from './attempt-rows';
import { fileRows } from './file-rows';
import { COUNTDOWN_ICON, MARK_ICONS } from './icons';
import { paged } from './pages';
import type { Row } from './row';
import { sequenceRows, entryRow, type RunTarget } from './entry-rows';
import { findingRows, waitRow } from './wait-rows';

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

/** What was handed over: against the files as they are now if it is in the project, and else as it was committed. */
function changeRows({ end, tree }: RunView, target: RunTarget): Row[] {
  if (!end?.files.length) return [];
  const { files, branch, undo } = end;
  const sides = branch
    ? { checkpoint: tree?.start, later: tree?.candidate ?? tree?.step }
    : { checkpoint: undo };
  const rows = () =>
    fileRows(files, { target: { ...target, ...sides }, detail: (file) => linesText([file]) });
  return [
    {
      key: 'changed',
      label: branch ? `On branch ${branch.name}` : `${countText(files.length, 'file')} changed`,
      description: branch ? filesText(files) : linesText(files),
      tooltip:
        branch && `Commit ${branch.commit.slice(0, 12)} on ${branch.name}. Your files were left alone.`,
      icon: { id: branch ? 'git-branch' : 'diff-multiple' },
      children: sides.checkpoint === undefined ? undefined : rows,
    },
  ];
}

function caveatRows(view: RunView, target: RunTarget): Row[] {
  return caveatsOf(view).map(({ brief, text, paths }, index) => ({
    key: `caveat:${index}`,
    label: brief,
    tooltip: text,
    icon: MARK_ICONS.warning,
    children:
      paths &&
      (() =>
        fileRows(
          paths.map((path) => ({ path })),
          { target: { ...target, checkpoint: view.tree?.start }, detail: () => '' },
        )),
  }));
}

function endingRows(view: RunView, target: RunTarget): Row[] {
  const { reason, totals, lastWords } = endingOf(view);
  const { status, tests, start } = view;
  const passed = status === 'resolved' && tests && !start?.subject && `Tests: ${testsText(tests)}`;
  const label =
    stopConcerns(view).join(' · ') || (view.end?.files.length && passed) || inEditorWords(reason) || totals;
  return [
    { key: 'ending', label, tooltip: `${inEditorWords(reason)}\n${totals}`, icon: { id: 'info' } },
    ...(lastWords
      ? [
          {
            key: 'last-words',
            label: oneLine(lastWords.text),
            tooltip: `${lastWords.title}:\n${lastWords.text}`,
            icon: { id: 'comment' },
          },
        ]
      : []),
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
    if (
      entry.type === 'tests' &&
      entry.purpose === 'repeat' &&
      entry.fingerprint === view.baseline?.fingerprint
    )
      return [];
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
        ? [waitRow(view, waiting, target)]
        : endingRows(view, target);
  return [...head, ...timelineRows(view, target)];
}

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
        status === 'unresolved' && summary.attempts > 0 && 'takeable',
        halted && status !== 'waiting' && !summary.subject && 'resumable',
        !resumable && summary.files > 0 && !summary.branch && 'undoable',
      ],
      expanded: summary === summaries[0] || status === 'running',
      children: status === 'unreadable' ? undefined : async () => runChildren(await viewOf(run), target),
    };
  });
}
