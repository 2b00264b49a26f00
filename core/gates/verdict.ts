import type { GuardResult } from '../guards/result';
import { signalsOf } from '../spec/catalogue';
import type { Gate, Guard } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import { ACTIONS, type Action, type Signals, type Stage, type Truth } from '../spec/words';
import type { ActiveGates } from './active';
import { decide } from './decide';

/** The latest result of each Guard. One that has not run, or that a person has yet to answer, has none. */
export type GuardResults = ReadonlyMap<string, GuardResult>;

export interface GateDecision {
  gate: Gate;
  holds: Truth;
  action: Action;
  signals: Signals;
  /** The Gate's Guards that gave no signals. */
  skipped: string[];
}

/** A reason why the work cannot simply go on. */
export type Objection = { action: Action; reason: string; findings: string } & (
  | { from: 'gate'; gate: Gate; signals: Signals }
  | { from: 'failed' | 'skipped' | 'unanswered'; guard: string }
);

export function decideGate(gate: Gate, guards: Guard[], results: GuardResults): GateDecision {
  const signals: Signals = {};
  const undecided: string[] = [];
  const skipped: string[] = [];
  const listed = gate.guards.map(referenceId);
  for (const guard of guards.filter(({ id }) => listed.includes(id))) {
    const result = results.get(guard.id);
    if (!result || result.status === 'skipped') {
      skipped.push(guard.id);
      undecided.push(...guard.signals.map(({ name }) => name));
      continue;
    }
    for (const [name, value] of Object.entries(result.signals)) {
      // Two Guards that disagree on a signal settle nothing.
      if (Object.hasOwn(signals, name) && signals[name] !== value) undecided.push(name);
      signals[name] = value;
    }
  }
  const { holds, action } = decide(gate, signals, { undecided });
  return { gate, holds, action, signals, skipped };
}

export function decideStage(stage: Stage, active: ActiveGates, results: GuardResults): GateDecision[] {
  return active.gates
    .filter((gate) => gate.stage === stage)
    .map((gate) => decideGate(gate, active.guards, results));
}

export function findingsOf(guards: string[], results: GuardResults): string {
  return guards
    .flatMap((id) => {
      const result = results.get(id);
      const text = result?.status === 'skipped' ? `skipped: ${result.reason}` : result?.findings;
      return text ? [`${id}: ${text}`] : [];
    })
    .join('\n');
}

export function gateObjection(
  { gate, holds, action, signals }: GateDecision,
  results: GuardResults,
): Objection {
  const when = gate.when.trim().replace(/\s+/g, ' ');
  const truth = holds === null ? 'is undecided' : holds ? 'holds' : 'does not hold';
  const reason =
    when === 'always' ? `Gate ${gate.id} applies to every run.` : `Gate ${gate.id}: \`${when}\` ${truth}.`;
  return {
    from: 'gate',
    gate,
    signals,
    action,
    reason,
    findings: findingsOf(gate.guards.map(referenceId), results),
  };
}

function isRead(guard: Guard, gates: Gate[]): boolean {
  return gates.some(
    (gate) =>
      gate.guards.map(referenceId).includes(guard.id) &&
      signalsOf(gate).some((signal) => guard.signals.some(({ name }) => name === signal)),
  );
}

/** What the Guards that were due hold against the work, whatever the Gates say. */
export function guardObjections(due: Guard[], gates: Gate[], results: GuardResults): Objection[] {
  return due.flatMap((guard): Objection[] => {
    const result = results.get(guard.id);
    const about = { guard: guard.id, findings: findingsOf([guard.id], results) };
    if (!result) {
      const reason = `Guard ${guard.id} asks a person: ${guard.check.trim()}`;
      return [{ ...about, from: 'unanswered', action: 'human_review_required', reason }];
    }
    if (guard.required && result.status === 'skipped') {
      const reason = `Required Guard ${guard.id} was skipped.`;
      return [{ ...about, from: 'skipped', action: 'human_review_required', reason }];
    }
    if (guard.required && result.status === 'failed' && !isRead(guard, gates)) {
      return [{ ...about, from: 'failed', action: 'retry', reason: `Required Guard ${guard.id} failed.` }];
    }
    return [];
  });
}

export function mostSevere(objections: Objection[]): Action {
  return (
    ACTIONS.findLast((action) => objections.some((objection) => objection.action === action)) ?? 'proceed'
  );
}

/** Several objections, told as one. */
export function summarise(objections: Objection[]) {
  const gates = objections.flatMap((objection) => (objection.from === 'gate' ? [objection] : []));
  return {
    reasons: objections.map(({ reason }) => reason),
    gates: gates.map(({ gate }) => gate.id),
    reviewers: [...new Set(gates.flatMap(({ gate }) => gate.reviewers))],
    signals: Object.fromEntries(gates.flatMap(({ signals }) => Object.entries(signals))),
    findings: [...new Set(objections.map(({ findings }) => findings).filter(Boolean))].join('\n'),
  };
}
