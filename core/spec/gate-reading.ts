import { type Clause, type Condition, parseCondition } from './condition/parse';
import { scalarOf } from './edits';
import { type DeclaredSignal, type SpecFile, derived } from './file';
import type { Lookup } from './rule';
import { locator } from './yaml/locate';
import type { Span } from './yaml/tree';

export interface GateCondition extends Condition {
  clauses: Clause[];
  /** Where a span of the condition is in the file. */
  locate(this: void, span: Span): Span;
}

/** A Gate's parsed `when`; nothing when that field is in error. */
export function conditionOf(gate: SpecFile<'gate'>): GateCondition | undefined {
  return derived(gate, readCondition);
}

function readCondition(gate: SpecFile<'gate'>): GateCondition | undefined {
  if (gate.fields.when === undefined) return undefined;
  const parsed = parseCondition(gate.fields.when);
  return {
    ...parsed,
    clauses: parsed.alternatives.flat(),
    locate: (span) => derived(gate, conditionLocator)(span),
  };
}

function conditionLocator(gate: SpecFile<'gate'>): GateCondition['locate'] {
  const scalar = scalarOf(gate, { path: ['when'] });
  return scalar ? locator(gate.text, scalar) : (span) => span;
}

export interface Declaration extends DeclaredSignal {
  guard: SpecFile<'guard'>;
}

export interface GateSignals {
  byName: Map<string, Declaration[]>;
  /** False when an error elsewhere may be hiding some. */
  isComplete: boolean;
}

/** The signals that a Gate's own Guards declare. */
export function signalsFor(gate: SpecFile<'gate'>, lookup: Lookup): GateSignals {
  const ids = gate.references.map(({ id }) => id);
  const { byName, isComplete } = signalsOfGuards(ids, lookup);
  return { byName, isComplete: isComplete && gate.fields.guards !== undefined };
}

export function signalsOfGuards(ids: string[], lookup: Lookup): GateSignals {
  const found: GateSignals = { byName: new Map(), isComplete: true };
  for (const id of new Set(ids)) {
    const guard = lookup.find('guard', id);
    if (!guard?.signals) {
      found.isComplete = false;
      continue;
    }
    for (const { name, type, description } of guard.signals) {
      if (!found.byName.has(name)) found.byName.set(name, []);
      found.byName.get(name)?.push({ name, type, description, guard });
    }
  }
  return found;
}
