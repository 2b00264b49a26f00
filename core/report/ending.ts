// How a run ended, and what a person can do next: the same in the terminal and in every report.
import { countText, joined, listText } from '../text';
import { type Delivery, decisionsFor, type Wait } from '../track/events';
import { entriesOf, type RunView } from '../track/view';
import type { ChangedFile } from '../workspace/types';
import { totalsOf } from './judged';
import {
  DECISION_WORDS,
  costText,
  durationText,
  unverifiedText,
  signalsText,
  statusLabel,
  tokenText,
  type Fact,
  type Label,
} from './words';

export interface Ending extends Label {
  /** Empty while the run waits, since its request gives the reasons. */
  reason: string;
  /** In a run that ended unresolved, what a Cog said last: it may have found the cause. */
  lastWords?: { title: string; text: string };
  /** Attempts, cost and time, in one line. */
  totals: string;
  /** Checks that did not run, and passes that prove too little. */
  caveats: string[];
  /** The change that was handed over, and where it is. */
  files: ChangedFile[];
  where: string;
  /** Commands, each named by its purpose. */
  next: Fact[];
}

export function endingOf(view: RunView): Ending {
  const { cost, attempts, end } = view;
  const unended = view.status === 'interrupted' ? 'Its process ended before it did.' : '';
  return {
    ...statusLabel(view),
    reason: view.wait && end ? '' : (end?.reason ?? unended),
    lastWords: lastWordsOf(view),
    totals: joined(
      end?.judged ? totalsOf(end.judged) : !view.subject && countText(attempts.length, 'attempt'),
      cost.calls === 0 ? 'nothing spent' : costText(cost),
      cost.tokens > 0 && tokenText(cost.tokens),
      durationText(view.ms),
    ),
    caveats: caveatsOf(view).map(({ text }) => text),
    files: end?.files ?? [],
    where: whereText(end ?? {}),
    next: [...waysOn(view), ...(end?.files.length ? wayBack(view.run, end) : [])],
  };
}

function lastWordsOf(view: RunView): Ending['lastWords'] {
  if (view.status !== 'unresolved') return undefined;
  const reply = entriesOf(view, 'reply').findLast(({ said }) => said);
  return reply?.said ? { title: `Last words of ${reply.cog}`, text: reply.said } : undefined;
}

/** The Gates that ask, their signals, and the reviewers. */
export function requestFacts({ gates, signals, reviewers }: Wait): Fact[] {
  const facts: Fact[] = [
    [gates.length === 1 ? 'Gate' : 'Gates', gates.join(', ')],
    ['Signals', signalsText(signals)],
    ['Reviewers', reviewers.join(', ')],
  ];
  return facts.filter(([, value]) => value);
}

interface Caveat {
  /** A few words, for a narrow place. */
  brief: string;
  text: string;
  paths?: string[];
}

export function caveatsOf(view: RunView): Caveat[] {
  if (view.end?.judged)
    return view.end.judged.unchecked.map((text) => ({ brief: 'A check did not run', text }));
  const guards = new Map(entriesOf(view, 'guard').map((entry) => [`${entry.stage} ${entry.guard}`, entry]));
  const skipped = [...guards.values()].flatMap((entry) =>
    entry.status === 'skipped' ? [`Guard ${entry.guard} was skipped: ${entry.reason}`] : [],
  );
  const unverified = view.status === 'resolved' ? (view.unverified ?? []) : [];
  const paths = view.end?.untested;
  const untested = paths && {
    brief: `${countText(paths.length, 'newer file')} not tested`,
    text: `Changed in your project meanwhile, and not in what was tested: ${listText(paths, 10)}.`,
    paths,
  };
  const warnings = view.plan?.outcome === 'ok' ? view.plan.warnings : [];
  return [
    ...unverified.map((doubt) => ({ brief: 'The pass proves too little', text: unverifiedText(doubt) })),
    ...(untested ? [untested] : []),
    ...[...new Set(skipped)].map((text) => ({ brief: 'A check was skipped', text })),
    ...warnings.map((warning) => ({ brief: 'The plan was not fully checked', text: `Plan: ${warning}` })),
  ];
}

/** Whether a run that ended short of its job kept work that the project lacks. */
export const hasWorkToTake = ({ status, tree }: RunView) =>
  ['unresolved', 'cancelled'].includes(status) && !!tree && tree.step !== (tree.placed ?? tree.start);

function waysOn(view: RunView): Fact[] {
  const { run, status, wait, end, subject } = view;
  if (status === 'waiting' && wait) return answersTo(wait, run);
  if (subject) return [];
  if (status !== 'interrupted' && status !== 'waiting' && !end?.resumable)
    return hasWorkToTake(view) ? [['Take what was won', `gatehouse take ${run}`]] : [];
  return [
    ['Go on', `gatehouse resume ${run}`],
    ['Give up', `gatehouse review ${run} stop`],
  ];
}

function answersTo(wait: Wait, run: string): Fact[] {
  const answers = decisionsFor(wait).map((decision): Fact => [
    DECISION_WORDS[decision],
    `gatehouse review ${run} ${decision}${decision === 'revise' ? ' --note "…"' : ''}`,
  ]);
  const resume: Fact = ['When you have edited it', `gatehouse resume ${run}`];
  const aside: Fact = ['Put it on a branch', `gatehouse take ${run} --branch NAME`];
  return [...(wait.editing ? [resume] : []), ...answers, ...(wait.stage === 'hand_over' ? [aside] : [])];
}

export function whereText({ branch }: Delivery): string {
  return branch ? `committed on the new branch ${branch.name}` : 'not committed';
}

export function wayBack(run: string, { branch, undo }: Delivery): Fact[] {
  if (branch) return [['See it', `git show ${branch.commit.slice(0, 12)}`]];
  return undo ? [['Undo', `gatehouse undo ${run}`]] : [];
}
