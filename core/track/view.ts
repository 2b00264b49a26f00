// The one fold from a run's events to its state, for the loop, the panel, the terminal and the reports alike.
import { applyToAttempt, isNews, settled, type AttemptView, type Entry } from './attempt-view';
import {
  type End,
  PERSON,
  type EventOf,
  type Outcome,
  type PlannedTask,
  type RunEvent,
  type TaskState,
  type Wait,
} from './events';
import { LOST_CALL, NO_SPEND, addSpend, spendOf, type Spend } from './spend';

export type { AttemptState, AttemptView, Entry } from './attempt-view';

/** `unreadable`: recorded by a newer Gatehouse. Only a list of runs gives it. */
export type RunStatus = Outcome | 'running' | 'interrupted' | 'unreadable';

export interface TaskView extends PlannedTask {
  state: TaskState | 'pending';
  reason?: string;
  attempts: AttemptView[];
}

export interface RunView {
  run: string;
  status: RunStatus;
  start?: EventOf<'start'>;
  /** Set when it only judges a change. */
  subject?: EventOf<'start'>['subject'];
  /** The time of the latest event. */
  updated?: string;
  /** Working time: waits for a person and interruptions are not counted. */
  ms: number;
  cost: Spend;
  /** The attempts, and the entries that belong to none, in order. */
  timeline: (Entry | AttemptView)[];
  attempts: AttemptView[];
  tasks: TaskView[];
  baseline?: EventOf<'tests'>;
  /** The latest of each kind. */
  tests?: EventOf<'tests'>;
  plan?: EventOf<'plan'>;
  tree?: EventOf<'tree'>;
  /** What is going on now; each is dropped when it is over. */
  activity?: EventOf<'activity'>;
  backoff?: EventOf<'backoff'>;
  /** A Cog was asked, and its reply is not in the record yet. */
  asking?: boolean;
  wait?: Wait;
  end?: End;
  /** Why the pass proves too little. A person's approval does not verify it, so this stays. */
  unverified?: string[];
}

/** Events that do not end the current activity. */
const WITHIN_AN_ACTIVITY = new Set<RunEvent['type']>(['guard', 'reply', 'backoff', 'plan', 'notice', 'tree']);

const isReopening = ({ type }: RunEvent) => type === 'resume' || type === 'review';

export function emptyView(): RunView {
  return { run: '', status: 'running', ms: 0, cost: NO_SPEND, timeline: [], attempts: [], tasks: [] };
}

export function viewOf(events: Iterable<RunEvent>): RunView {
  const view = emptyView();
  for (const event of events) applyEvent(view, event);
  return view;
}

export function isEntry(event: RunEvent): event is Entry {
  return !['start', 'activity', 'tree', 'attempt', 'end'].includes(event.type);
}

/** The run's entries, or those of one type. An attempt's entries come together, where the attempt began. */
export function entriesOf<Type extends Entry['type']>({ timeline }: RunView, type?: Type) {
  const all = timeline.flatMap((entry) => (entry.type === 'attempt' ? entry.entries : [entry]));
  return all.filter((entry): entry is Extract<Entry, { type: Type }> => entry.type === (type ?? entry.type));
}

/** The attempts, and the stretches of entries between them. */
export function chaptersOf({ timeline }: RunView): (AttemptView | Entry[])[] {
  const chapters: (AttemptView | Entry[])[] = [];
  for (const entry of timeline) {
    const last = chapters.at(-1);
    if (entry.type === 'attempt') chapters.push(entry);
    else if (Array.isArray(last)) last.push(entry);
    else chapters.push([entry]);
  }
  return chapters;
}

/** Changes `view` in place, so that a long run folds in linear time, and returns it. */
export function applyEvent(view: RunView, event: RunEvent): RunView {
  const attempt = attemptOf(view, event);
  const reopens = isReopening(event);
  const elapsed = reopens || view.end ? 0 : Date.parse(event.at) - Date.parse(view.updated ?? event.at);
  view.ms += Math.max(0, elapsed);
  const busy = attempt ?? attemptAtWork(view);
  if (busy) busy.ms += Math.max(0, elapsed);
  if (view.start || event.type !== 'notice') view.updated = event.at;
  if (!WITHIN_AN_ACTIVITY.has(event.type)) view.activity = undefined;
  view.backoff = undefined;
  followCall(view, event);
  if (reopens) Object.assign(view, { status: 'running', end: undefined });
  applyToRun(view, event);
  if (!isEntry(event)) return view;
  (attempt?.entries ?? view.timeline).push(event);
  if (attempt) applyToAttempt(attempt, event);
  return view;
}

/** The view of a run that has no end and no live process. `lastSeen` is when its process last showed life. */
export function markInterrupted(view: RunView, lastSeen = 0): RunView {
  if (view.end) return view;
  const unrecorded = Math.max(0, Math.round(lastSeen) - Date.parse(view.updated ?? '')) || 0;
  const busy = attemptAtWork(view);
  const cutShort = busy && { ...settled(busy), ms: busy.ms + unrecorded };
  const shown = (attempt: AttemptView) => (cutShort && attempt === busy ? cutShort : attempt);
  // A copy, since a follower goes on folding into the original if the run is resumed.
  return {
    ...view,
    status: 'interrupted',
    ms: view.ms + unrecorded,
    cost: view.asking ? addSpend(view.cost, LOST_CALL) : view.cost,
    activity: undefined,
    backoff: undefined,
    attempts: view.attempts.map(shown),
    timeline: view.timeline.map((entry) => (entry.type === 'attempt' ? shown(entry) : entry)),
    tasks: view.tasks.map((task) => ({ ...task, attempts: task.attempts.map(shown) })),
  };
}

function attemptAtWork({ attempts }: RunView): AttemptView | undefined {
  const last = attempts.at(-1);
  return last?.state === 'running' ? last : undefined;
}

function attemptOf(view: RunView, event: RunEvent): AttemptView | undefined {
  if (event.type === 'attempt') return undefined;
  const number = isReopening(event) ? view.wait?.attempt : 'attempt' in event ? event.attempt : undefined;
  return number === undefined ? undefined : view.attempts.findLast(({ attempt }) => attempt === number);
}

/** Counts a call that was cut off before its reply as one of unknown cost. */
function followCall(view: RunView, event: RunEvent): void {
  const stopped = event.type === 'end' && (event.outcome === 'cancelled' || event.cause === 'minutes');
  const lost = stopped || isReopening(event);
  if (view.asking && lost) view.cost = addSpend(view.cost, LOST_CALL);
  if (event.type === 'activity') view.asking = event.doing === 'cog' || event.doing === 'plan';
  else if (lost || event.type === 'reply' || event.type === 'end') view.asking = false;
}

function applyToRun(view: RunView, event: RunEvent): void {
  switch (event.type) {
    case 'start':
      view.run = event.run;
      view.start = event;
      view.subject = event.subject;
      return;
    case 'activity':
      view.activity = event;
      if (event.doing !== 'copy') view.wait = undefined;
      return;
    case 'backoff':
      view.backoff = event;
      return;
    case 'tree':
      view.tree = event;
      return;
    case 'tests':
      if (isNews(event)) view.tests = event;
      if (event.purpose === 'baseline') view.baseline ??= event;
      return;
    case 'plan':
      view.plan = event;
      view.tasks = event.tasks.map((task) => ({ ...task, state: 'pending', attempts: [] }));
      return;
    case 'task':
      return moveTask(view, event);
    case 'attempt':
      return beginAttempt(view, event);
    case 'reply':
      view.cost = addSpend(view.cost, spendOf(event));
      return;
    case 'wait':
      view.wait = event;
      view.unverified = event.unverified ?? view.unverified;
      return;
    case 'review':
      view.wait = undefined;
      return;
    case 'end':
      return endRun(view, event);
    default:
  }
}

function moveTask(view: RunView, { task: id, state, reason }: EventOf<'task'>): void {
  const task = view.tasks.find((candidate) => candidate.id === id);
  if (task) Object.assign(task, { state, reason });
}

function beginAttempt(view: RunView, event: EventOf<'attempt'>): void {
  view.unverified = undefined;
  view.wait = undefined;
  const last = view.attempts.at(-1);
  // An outage or an interruption does not use up an attempt: the same number starts again.
  if (last?.attempt === event.attempt) {
    Object.assign(last, { cog: event.cog, before: event.before, state: 'running', reason: undefined });
    return;
  }
  if (last) Object.assign(last, event.cog === PERSON ? { state: 'taken_over' } : settled(last));
  const attempt: AttemptView = {
    ...event,
    ms: 0,
    state: 'running',
    kept: false,
    cost: NO_SPEND,
    entries: [],
  };
  view.attempts.push(attempt);
  view.timeline.push(attempt);
  view.tasks.find(({ id }) => id === event.task)?.attempts.push(attempt);
}

function endRun(view: RunView, event: End): void {
  view.run = event.run;
  view.status = event.outcome;
  view.end = event;
  if (event.outcome !== 'waiting') view.wait = undefined;
  const last = view.attempts.at(-1);
  if (last) Object.assign(last, settled(last));
}
