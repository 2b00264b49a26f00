// Decides a Gate, as it is written now, on what the Guards reported in recorded runs.
import type { GuardResult } from '../guards/result';
import { signalsOf, type Catalogue } from '../spec/catalogue';
import type { Gate, Guard } from '../spec/kinds';
import type { Action, Signals, Stage, Truth } from '../spec/words';
import { type Check, type EventOf, isCheck, type RunEvent } from '../track/events';
import { runsFolder } from '../track/paths';
import { REDACTED_SIGNAL } from '../track/redact-event';
import { recordedRuns } from '../track/runs';
import { guardsOf } from './try';
import { decideGate } from './verdict';

export interface ReplayedDecision {
  run: string;
  at: string;
  attempt?: number;
  /** `null` where the Gate was not active, which let the work proceed. */
  was: Action | null;
  now: Action;
  holds: Truth;
  signals: Signals;
}

export interface Replay {
  gate: string;
  /** How many runs reached the Gate's stage, and how many decisions they gave it. */
  runs: number;
  decisions: number;
  /** Newest first. */
  changed: ReplayedDecision[];
  /** Decisions that the record cannot settle, and the Guards whose signals it lacks. */
  unknown: number;
  missing: string[];
}

/** The checks of one stage, made one after another. */
interface Round {
  last: Check;
  recorded?: EventOf<'gate'>;
  results: Map<string, GuardResult>;
}

/** Events that do not end a round: they occur between its checks when a Cog is the judge. */
const WITHIN_A_ROUND = new Set<RunEvent['type']>([
  'reply',
  'backoff',
  'notice',
  'activity',
  'tree',
  'restore',
]);

function* roundsOf(events: RunEvent[], stage: Stage, gate: string): Generator<Round> {
  const results = new Map<string, EventOf<'guard'>>();
  let round: Round | undefined;
  for (const event of events) {
    const check = isCheck(event) ? event : undefined;
    if (round && check?.stage !== stage && !WITHIN_A_ROUND.has(event.type)) {
      yield round;
      round = undefined;
    }
    if (event.type === 'attempt') {
      for (const [id, result] of results) if (result.stage !== 'preflight') results.delete(id);
    }
    if (check?.type === 'guard') results.set(check.guard, check);
    // Guards that run after the Gate decided, for its additional validation, were not part of its decision.
    if (check?.stage !== stage || round?.recorded) continue;
    const recorded = check.type === 'gate' && check.gate === gate ? check : undefined;
    round = { last: check, recorded, results: new Map(results) };
  }
  if (round) yield round;
}

/** The Guards whose signals the record lacks: they never ran, or the Track hid a signal that the Gate reads. */
function missingGuards(guards: Guard[], read: string[], { results, recorded }: Round): string[] {
  const isMissing = (id: string) => {
    const result = results.get(id);
    if (!result) return !recorded?.skipped.includes(id);
    return result.status !== 'skipped' && read.some((name) => result.signals[name] === REDACTED_SIGNAL);
  };
  return guards.map(({ id }) => id).filter(isMissing);
}

export function replayGate(root: string, catalogue: Catalogue, gate: Gate): Replay {
  const guards = guardsOf(catalogue, gate);
  const read = signalsOf(gate);
  const replay: Replay = { gate: gate.id, runs: 0, decisions: 0, changed: [], unknown: 0, missing: [] };
  for (const { run, events } of recordedRuns(runsFolder(root))) {
    const all = [...roundsOf(events, gate.stage, gate.id)];
    const rounds = all.some(({ recorded }) => recorded) ? all.filter(({ recorded }) => recorded) : all;
    if (rounds.length > 0) replay.runs++;
    replay.decisions += rounds.length;
    for (const round of rounds) {
      const missing = missingGuards(guards, read, round);
      for (const id of missing) round.results.delete(id);
      const { holds, action: now, signals } = decideGate(gate, guards, round.results);
      const was = round.recorded?.action ?? null;
      if (holds === null && missing.length > 0) {
        replay.unknown++;
        replay.missing = [...new Set([...replay.missing, ...missing])];
      } else if (now !== (was ?? 'proceed')) {
        const { at, attempt } = round.last;
        replay.changed.push({ run, at, attempt, was, now, holds, signals });
      }
    }
  }
  replay.changed.sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return replay;
}
