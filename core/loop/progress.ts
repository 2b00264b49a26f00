import { isManifest } from '../testing/paths';
import type { EventOf, RunEvent, TaskState } from '../track/events';
import type { Marks } from './marks';
import type { LoopState, Observation } from '../track/loop-states';

/** Stands for the Cog in an attempt that is a reviewer's own edit. */
export const PERSON = 'person';

type AppliedPatch = Extract<EventOf<'patch'>, { outcome: 'applied' }>;

/** The latest attempt. */
export interface Attempt {
  number: number;
  cog: string;
  task?: string;
  /** The Cog has replied, so a patch may be on its way into the tree. */
  answered?: boolean;
  patch?: AppliedPatch;
  /** It has been judged or sent back. One that an outage or a kill cut short uses up nothing. */
  counted: boolean;
  kept: boolean;
}

/** Where a run stands. It is folded from the run's events, live and on resuming alike. */
export interface Progress {
  marks?: Marks;
  attempt?: Attempt;
  attemptsUsed: number;
  /** The Cog that the run has escalated to; until then, the first. */
  cog?: string;
  /** That Cog's attempts from the present starting state. */
  observations: Observation[];
  state?: LoopState;
  repeats: number;
  tasks: Map<string, TaskState>;
  /** The latest result of each Guard. Only those of preflight outlast an attempt. */
  guards: Map<string, EventOf<'guard'>>;
  /** Every file that a patch has changed. */
  patched: Set<string>;
  /** How often each Gate has sent work back. */
  retries: Map<string, number>;
  /** An attempt that changed a manifest or lockfile was restored. */
  manifestRestored: boolean;
  /** The lowest that a Cog reported for the attempts kept as steps. */
  confidence?: number;
  spentUsd: number;
  unpriced: boolean;
  /** Time spent working; waiting for a person is not counted. */
  activeMs: number;
  lastAt?: number;
  wait?: EventOf<'wait'>;
  /** Set while the log closes with an `end`. */
  end?: EventOf<'end'>;
}

export function noProgress(): Progress {
  return {
    attemptsUsed: 0,
    observations: [],
    repeats: 0,
    tasks: new Map(),
    guards: new Map(),
    patched: new Set(),
    retries: new Map(),
    manifestRestored: false,
    spentUsd: 0,
    unpriced: false,
    activeMs: 0,
  };
}

export function lowest(...values: (number | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}

function countAttempt(progress: Progress, kept: boolean): void {
  const { attempt } = progress;
  if (!attempt) return;
  if (!attempt.counted && attempt.cog !== PERSON) progress.attemptsUsed++;
  attempt.counted = true;
  attempt.kept = kept;
}

function iterate(progress: Progress, event: EventOf<'iteration'>): void {
  countAttempt(progress, event.kept);
  progress.state = event.state;
  progress.repeats = event.repeats;
  if (event.state === 'resolved') return;
  if (!event.kept) progress.observations.push(event.observed);
  else {
    progress.observations = [];
    progress.confidence = lowest(progress.confidence, progress.attempt?.patch?.confidence);
  }
}

function begin(progress: Progress, { attempt: number, cog, task }: EventOf<'attempt'>): void {
  const last = progress.attempt;
  // A person's edit builds on the last attempt, which has not been restored.
  const restored = cog === PERSON || last?.kept ? [] : (last?.patch?.files ?? []);
  progress.manifestRestored ||= restored.some(({ path }) => isManifest(path));
  progress.attempt = { number, cog, task, counted: false, kept: false };
  for (const [guard, { stage }] of progress.guards) {
    if (stage !== 'preflight') progress.guards.delete(guard);
  }
}

export function advance(progress: Progress, event: RunEvent): Progress {
  const at = Date.parse(event.at);
  if (event.type !== 'resume') progress.activeMs += at - (progress.lastAt ?? at);
  progress.lastAt = at;
  progress.end = undefined;

  switch (event.type) {
    case 'tree':
      progress.marks = { start: event.start, step: event.step, candidate: event.candidate };
      break;
    case 'task':
      // A task that a Gate or a person sends back stays with its Cog, and with what that Cog has tried.
      if (event.state === 'running' && !progress.tasks.has(event.task))
        Object.assign(progress, { cog: undefined, observations: [] });
      progress.tasks.set(event.task, event.state);
      break;
    case 'attempt':
      begin(progress, event);
      break;
    case 'reply':
      if (progress.attempt && event.verdict === 'ok') progress.attempt.answered = true;
      progress.spentUsd += event.cost_usd ?? 0;
      progress.unpriced ||= event.cost_usd === null && event.verdict !== 'transport';
      break;
    case 'patch':
      if (!progress.attempt || event.outcome !== 'applied') break;
      progress.attempt.patch = event;
      for (const { path } of event.files) progress.patched.add(path);
      break;
    case 'guard':
      progress.guards.set(event.guard, event);
      break;
    case 'iteration':
      iterate(progress, event);
      break;
    case 'rejected':
      countAttempt(progress, false);
      break;
    case 'gate':
      if (event.action === 'retry' && progress.attempt?.cog !== PERSON)
        progress.retries.set(event.gate, (progress.retries.get(event.gate) ?? 0) + 1);
      break;
    case 'escalation':
      Object.assign(progress, { cog: event.to, observations: [] });
      break;
    case 'wait':
      progress.wait = event;
      break;
    case 'resume':
      progress.wait = undefined;
      break;
    case 'end':
      progress.end = event;
      break;
    default:
  }
  return progress;
}
