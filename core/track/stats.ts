// What each gate has decided over many runs, to show those that have never rejected anything.
import type { Verdict } from '../cogs/types';
import { LOOP_STATES, type Action } from '../spec/words';
import type { EventOf, RunEvent } from './events';
import { listRuns, readEvents } from './runs';
import { NO_SPEND, addSpend, type Spend } from './spend';
import { viewOf, type AttemptState, type RunView } from './view';

interface BuiltInGate {
  outcomes: readonly string[];
  /** The outcomes that let the work through. */
  passes: string[];
  outcomeOf(event: RunEvent): string | undefined;
}

const VERDICTS: Verdict[] = [
  'ok',
  'truncated',
  'empty_content',
  'refusal',
  'error_body',
  'transport',
  'request_error',
];

const BUILT_IN_GATES: Record<string, BuiltInGate> = {
  'response-validator': {
    outcomes: VERDICTS,
    passes: ['ok'],
    outcomeOf: (event) => (event.type === 'reply' ? event.verdict : undefined),
  },
  'plan-validator': {
    outcomes: ['ok', 'schema', 'cycle', 'unresolved'],
    passes: ['ok'],
    outcomeOf: (event) => (event.type === 'plan' ? event.outcome : undefined),
  },
  'loop-controller': {
    outcomes: LOOP_STATES,
    passes: ['progress', 'resolved'],
    outcomeOf: (event) => (event.type === 'iteration' ? event.state : undefined),
  },
  workspace: {
    outcomes: ['applied', 'refused', 'restored'],
    passes: ['applied'],
    outcomeOf(event) {
      if (event.type === 'restore') return 'restored';
      return event.type === 'patch' && event.outcome !== 'empty' ? event.outcome : undefined;
    },
  },
};

/** An attempt in one of these states left the run where it was. */
const CHANGED_NOTHING = new Set<AttemptState | undefined>(['thrashing', 'stalled', 'no_output']);

export interface GateStats {
  gate: string;
  built_in: boolean;
  count: number;
  /** How often it did anything but let the work through. */
  rejected: number;
  /** A written Gate's outcomes are its actions, and `undecided` where its condition was. */
  outcomes: Record<string, number>;
  /** Of the outcomes that a built-in gate can have. */
  never_seen?: string[];
}

export interface Stats {
  runs: number;
  gates: GateStats[];
  never_rejected: string[];
  attempts: number;
  /** Attempts that ended in a failure that the Cog had just met. */
  repeats: number;
  spend: Spend;
  /** What the attempts that changed nothing cost. */
  wasted: Spend;
  /** By cost; by tokens where a cost is unknown; `null` where neither is known for every call. */
  wasted_share: number | null;
  wasted_share_of: 'cost' | 'tokens' | null;
}

/** `active` names Gates that are to be listed even if they have never decided. */
export function statsOf(runs: Iterable<{ events: RunEvent[] }>, active: string[] = []): Stats {
  const builtIn = Object.entries(BUILT_IN_GATES).map(([id, gate]) => ({ ...gate, stats: blank(id, true) }));
  const written = new Map(active.map((id) => [id, blank(id, false)]));
  const writtenGate = (id: string) => {
    const stats = written.get(id) ?? blank(id, false);
    written.set(id, stats);
    return stats;
  };
  const totals = { runs: 0, attempts: 0, repeats: 0, spend: NO_SPEND, wasted: NO_SPEND };
  let tokensKnown = true;

  for (const { events } of runs) {
    for (const event of events) {
      for (const gate of builtIn) {
        const outcome = gate.outcomeOf(event);
        if (outcome) count(gate.stats, outcome, !gate.passes.includes(outcome));
      }
      if (event.type === 'start') for (const { id } of event.gates) writtenGate(id);
      if (event.type === 'gate')
        count(writtenGate(event.gate), gateOutcome(event), event.action !== 'proceed');
      if (event.type === 'reply' && event.usage === null && event.cost_usd !== 0) tokensKnown = false;
    }
    addRun(totals, viewOf(events));
  }

  const gates = [
    ...builtIn.map(({ stats, outcomes }) => ({
      ...stats,
      never_seen: outcomes.filter((outcome) => !stats.outcomes[outcome]),
    })),
    ...[...written.values()].sort((a, b) => (a.gate < b.gate ? -1 : 1)),
  ];
  const never_rejected = gates.filter(({ rejected }) => rejected === 0).map(({ gate }) => gate);
  return { ...totals, gates, never_rejected, ...wastedShare(totals, tokensKnown) };
}

function blank(gate: string, built_in: boolean): GateStats {
  return { gate, built_in, count: 0, rejected: 0, outcomes: {} };
}

function gateOutcome({ holds, action }: EventOf<'gate'>): Action | 'undecided' {
  return holds === null ? 'undecided' : action;
}

function count(stats: GateStats, outcome: string, rejected: boolean): void {
  stats.count++;
  if (rejected) stats.rejected++;
  stats.outcomes[outcome] = (stats.outcomes[outcome] ?? 0) + 1;
}

type Totals = Pick<Stats, 'runs' | 'attempts' | 'repeats' | 'spend' | 'wasted'>;

function addRun(totals: Totals, view: RunView): void {
  totals.runs++;
  totals.attempts += view.attempts.length;
  totals.spend = addSpend(totals.spend, view.cost);
  for (const { iteration, cost } of view.attempts) {
    if (iteration?.state === 'thrashing' || iteration?.state === 'stalled') totals.repeats++;
    if (CHANGED_NOTHING.has(iteration?.state)) totals.wasted = addSpend(totals.wasted, cost);
  }
}

function wastedShare({ spend, wasted }: Totals, tokensKnown: boolean) {
  if (spend.unpriced === 0 && spend.usd > 0)
    return { wasted_share: wasted.usd / spend.usd, wasted_share_of: 'cost' as const };
  if (tokensKnown && spend.tokens > 0)
    return { wasted_share: wasted.tokens / spend.tokens, wasted_share_of: 'tokens' as const };
  return { wasted_share: null, wasted_share_of: null };
}

/** The commonest first. */
export function outcomesText({ outcomes }: GateStats): string {
  return Object.entries(outcomes)
    .sort(([, a], [, b]) => b - a)
    .map(([outcome, times]) => `${outcome} ${times}`)
    .join(', ');
}

const RECENT_RUNS = 50;
const RECENT_DECISIONS = 5;

/** By Gate, its latest decisions in the most recent runs, newest first. */
export function lastDecisions(root: string) {
  const latest = new Map<string, { run: string; event: EventOf<'gate'> }[]>();
  const readable = listRuns(root).filter(({ status }) => status !== 'unreadable');
  for (const { run } of readable.slice(0, RECENT_RUNS)) {
    for (const event of readEvents(root, run).reverse()) {
      if (event.type !== 'gate') continue;
      const decisions = latest.get(event.gate) ?? [];
      if (decisions.length < RECENT_DECISIONS) latest.set(event.gate, [...decisions, { run, event }]);
    }
  }
  return latest;
}
