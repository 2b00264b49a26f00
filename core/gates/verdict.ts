import type { GuardResult } from '../guards/result';
import { signalsOf } from '../spec/catalogue';
import type { Gate, Guard } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import { ACTIONS, STAGES, type Action, type Signals, type Stage, type Truth } from '../spec/words';
import { REDACTED_SIGNAL } from '../track/redact-event';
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
  | { from: 'gate'; gate: Gate; signals: Signals; holds: Truth }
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
      // If two Guards report different values for a signal, it is undecided.
      if (Object.hasOwn(signals, name) && signals[name] !== value) undecided.push(name);
      // A resumed run has its Guards' results from the record, where the Track may have hidden a value.
      if (value === REDACTED_SIGNAL) undecided.push(name);
      signals[name] = value;
    }
  }
  const { holds, action } = decide(gate, signals, { undecided });
  return { gate, holds, action, signals, skipped };
}

/**
 * The stage's own Gates, and the earlier ones that read a Guard which has only now failed. Without those, nothing
 * would ever act on that failure.
 */
export function gatesDue(stage: Stage, { gates }: ActiveGates, newlyFailed: Guard[]): Gate[] {
  const isEarlier = (gate: Gate) => STAGES.indexOf(gate.stage) < STAGES.indexOf(stage);
  return gates.filter(
    (gate) => gate.stage === stage || (isEarlier(gate) && newlyFailed.some((guard) => reads(gate, guard))),
  );
}

export function findingsText(guards: string[], results: GuardResults): string {
  return guards
    .flatMap((id) => {
      const result = results.get(id);
      const text = result?.status === 'skipped' ? `skipped: ${result.reason}` : result?.findings;
      return text ? [`${id}: ${text}`] : [];
    })
    .join('\n');
}

export function gateObjection(decision: GateDecision, results: GuardResults): Objection {
  const { gate, holds, action, signals } = decision;
  const when = gate.when.trim().replace(/\s+/g, ' ');
  const truth = holds === null ? 'is undecided' : holds ? 'holds' : 'does not hold';
  const reason =
    when === 'always' ? `Gate ${gate.id} applies to every run.` : `Gate ${gate.id}: \`${when}\` ${truth}.`;
  const findings = findingsText(gate.guards.map(referenceId), results);
  return { from: 'gate', gate, signals, holds, action, reason, findings };
}

function reads(gate: Gate, guard: Guard): boolean {
  return (
    gate.guards.map(referenceId).includes(guard.id) &&
    signalsOf(gate).some((signal) => guard.signals.some(({ name }) => name === signal))
  );
}

/** The objections that need no Gate: a Guard that asks a person, or a required one that was skipped or failed. */
export function guardObjections(due: Guard[], gates: Gate[], results: GuardResults): Objection[] {
  return due.flatMap((guard): Objection[] => {
    const result = results.get(guard.id);
    const about = { guard: guard.id, findings: findingsText([guard.id], results) };
    if (!result) {
      const reason = `Guard ${guard.id} asks a person: ${guard.check.trim()}`;
      return [{ ...about, from: 'unanswered', action: 'human_review_required', reason }];
    }
    if (guard.required && result.status === 'skipped') {
      const reason = `Required Guard ${guard.id} was skipped.`;
      return [{ ...about, from: 'skipped', action: 'human_review_required', reason }];
    }
    if (result.status === 'failed' && isBinding(guard, gates)) {
      return [{ ...about, from: 'failed', action: 'retry', reason: `Required Guard ${guard.id} failed.` }];
    }
    return [];
  });
}

/** Whether the Guard's failure sends a change back, whatever the Gates say. */
export function isBinding(guard: Guard, gates: Gate[]): boolean {
  return guard.required && !gates.some((gate) => reads(gate, guard));
}

/** The findings about files, from the failed Guards behind these objections. */
export function locatedIn(objections: Objection[], results: GuardResults) {
  const guards = objections.flatMap((one) =>
    one.from === 'gate' ? one.gate.guards.map(referenceId) : one.guard,
  );
  return [...new Set(guards)].flatMap((guard) => {
    const result = results.get(guard);
    return result?.status === 'failed'
      ? (result.located ?? []).map((finding) => ({ ...finding, guard }))
      : [];
  });
}

export function mostSevere(objections: Objection[]): Action {
  return (
    ACTIONS.findLast((action) => objections.some((objection) => objection.action === action)) ?? 'proceed'
  );
}

/** What a person is asked. If a Gate pauses for a revision, a Guard's question is left until the revision is made. */
export function requestFor(objections: Objection[]) {
  const fromGates = objections.filter(({ from }) => from === 'gate');
  const asked = mostSevere(fromGates) === 'pause' ? fromGates : objections;
  const action = mostSevere(asked);
  const told = summarise(asked);
  const overruled = action === 'pause' ? [] : summarise(asked.filter((one) => one.action === 'pause')).gates;
  return {
    ...told,
    action,
    guards: asked.flatMap((objection) => (objection.from === 'unanswered' ? [objection.guard] : [])),
    reasons: [
      ...told.reasons,
      ...overruled.map((id) => `Gate ${id} asks for a revision; approving overrules it.`),
    ],
  };
}

/** Joins several objections, the most severe first. */
export function summarise(unordered: Objection[]) {
  const objections = unordered.toSorted((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  const gates = objections.flatMap((objection) => (objection.from === 'gate' ? [objection] : []));
  return {
    reasons: objections.map(({ reason }) => reason),
    gates: gates.map(({ gate }) => gate.id),
    reviewers: [...new Set(gates.flatMap(({ gate }) => gate.reviewers))],
    signals: Object.fromEntries(gates.flatMap(({ signals }) => Object.entries(signals))),
    findings: [...new Set(objections.map(({ findings }) => findings).filter(Boolean))].join('\n'),
  };
}
