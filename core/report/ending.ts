// How a run ended, and what a person can do next: the same in the terminal and in every report.
import { decisionsFor } from '../track/decisions';
import type { ChangedFile, EventOf } from '../track/events';
import { entriesOf, type RunView } from '../track/view';
import {
  DECISION_WORDS,
  costText,
  countText,
  durationText,
  joined,
  signalsText,
  statusLabel,
  tokenText,
  type Label,
} from './words';

export interface NextCommand {
  purpose: string;
  command: string;
}

export interface Ending extends Label {
  /** Empty while the run waits, since its request gives the reasons. */
  reason: string;
  /** Attempts, cost and time, in one line. */
  totals: string;
  /** Checks that did not run, and passes that prove too little. */
  caveats: string[];
  /** The change that is in the tree. */
  files: ChangedFile[];
  next: NextCommand[];
  /** The ways to get back what restores took out of the tree, oldest first. */
  displaced: NextCommand[];
}

const PATHS_PER_COMMAND = 20;

export function endingOf(view: RunView): Ending {
  const { cost, attempts, end } = view;
  const unended =
    view.status === 'interrupted'
      ? 'Its process ended before it did. The tree may hold half an attempt.'
      : '';
  return {
    ...statusLabel(view),
    reason: view.wait && end ? '' : (end?.reason ?? unended),
    totals: joined(
      countText(attempts.length, 'attempt'),
      cost.calls === 0 ? 'nothing spent' : costText(cost),
      cost.tokens > 0 && tokenText(cost.tokens),
      durationText(view.ms),
    ),
    caveats: caveatsOf(view),
    files: end?.files ?? [],
    next: [...waysOn(view), ...wayBack(view)],
    displaced: view.displaced.flatMap(waysToRecover),
  };
}

/** Who asks, on what grounds, and whom. */
export function requestFacts({ gates, signals, reviewers }: EventOf<'wait'>): [string, string][] {
  const facts: [string, string][] = [
    [gates.length === 1 ? 'Gate' : 'Gates', gates.join(', ')],
    ['Signals', signalsText(signals)],
    ['Reviewers', reviewers.join(', ')],
  ];
  return facts.filter(([, value]) => value);
}

function caveatsOf(view: RunView): string[] {
  const entries = entriesOf(view);
  const guards = new Map(
    entries
      .filter((entry) => entry.type === 'guard')
      .map((entry) => [`${entry.stage} ${entry.guard}`, entry]),
  );
  const skipped = [...guards.values()].flatMap((entry) =>
    entry.status === 'skipped' ? [`Guard ${entry.guard} was skipped: ${entry.reason}`] : [],
  );
  const unverified = view.status === 'resolved' ? (view.unverified ?? []) : [];
  const warnings = view.plan?.outcome === 'ok' ? view.plan.warnings : [];
  return [...unverified, ...new Set(skipped), ...warnings.map((warning) => `Plan: ${warning}`)];
}

function waysOn({ run, status, wait, end }: RunView): NextCommand[] {
  if (status === 'waiting' && wait) return answersTo(wait, run);
  if (status !== 'interrupted' && status !== 'waiting' && !end?.resumable) return [];
  return [
    { purpose: 'Go on', command: `gatehouse resume ${run}` },
    { purpose: status === 'interrupted' ? 'Roll back' : 'Give up', command: `gatehouse review ${run} stop` },
  ];
}

function answersTo(wait: EventOf<'wait'>, run: string): NextCommand[] {
  const answers = decisionsFor(wait).map((decision) => ({
    purpose: DECISION_WORDS[decision],
    command: `gatehouse review ${run} ${decision}${decision === 'revise' ? ' --note "…"' : ''}`,
  }));
  const resume = { purpose: 'When you have edited it', command: `gatehouse resume ${run}` };
  return wait.editing ? [resume, ...answers] : answers;
}

function wayBack({ end }: RunView): NextCommand[] {
  if (!end?.undo || end.files.length === 0) return [];
  return [{ purpose: 'Undo', command: `gatehouse checkpoint restore ${end.undo}` }];
}

function waysToRecover({ checkpoint, paths, attempt }: RunView['displaced'][number]): NextCommand[] {
  return Array.from({ length: Math.ceil(paths.length / PATHS_PER_COMMAND) }, (_, index) => {
    const some = paths.slice(index * PATHS_PER_COMMAND, (index + 1) * PATHS_PER_COMMAND);
    return {
      purpose: `Get back ${countText(some.length, 'displaced file')}${attempt ? ` (attempt ${attempt})` : ''}`,
      command: `gatehouse checkpoint restore ${checkpoint} ${some.map(shellWord).join(' ')}`,
    };
  });
}

/** A file name is chosen by a model, and this command will be pasted into a shell (POSIX, or PowerShell). */
function shellWord(path: string): string {
  const word = path.startsWith('-') ? `./${path}` : path;
  if (/^[\w./-]+$/.test(word)) return word;
  return `'${process.platform === 'win32' ? word.replace(/['‘’‚‛]/g, '$&$&') : word.replaceAll("'", `'\\''`)}'`;
}
