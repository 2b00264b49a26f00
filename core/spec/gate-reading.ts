import { type Clause, type Condition, parseCondition } from './condition/parse';
import { scalarOf } from './edits';
import type { DeclaredSignal, SpecFile } from './file';
import type { Lookup } from './rule';
import { locator } from './yaml/locate';
import type { Span } from './yaml/tree';

export interface GateCondition extends Condition {
  clauses: Clause[];
  /** Where a span of the condition is in the file. */
  locate(this: void, span: Span): Span;
}

const conditions = new WeakMap<SpecFile<'gate'>, GateCondition>();

/** A Gate's parsed `when`; nothing when that field is in error. */
export function conditionOf(gate: SpecFile<'gate'>): GateCondition | undefined {
  if (gate.fields.when === undefined) return undefined;
  let condition = conditions.get(gate);
  if (!condition) {
    const parsed = parseCondition(gate.fields.when);
    let inFile: GateCondition['locate'] | undefined;
    const locate = (span: Span) => {
      const scalar = scalarOf(gate, { path: ['when'] });
      return scalar ? (inFile ??= locator(gate.text, scalar))(span) : span;
    };
    condition = { ...parsed, clauses: parsed.alternatives.flat(), locate };
    conditions.set(gate, condition);
  }
  return condition;
}

export interface Declaration extends DeclaredSignal {
  guard: SpecFile<'guard'>;
  /** Its place among that Guard's signals. */
  index: number;
}

export interface GateSignals {
  byName: Map<string, Declaration[]>;
  /** False when an error elsewhere may be hiding some. */
  isComplete: boolean;
}

/** The signals that a Gate's own Guards declare. */
export function signalsFor(gate: SpecFile<'gate'>, lookup: Lookup): GateSignals {
  const { byName, isComplete } = signalsOfGuards(
    gate.references.map(({ id }) => id),
    lookup,
  );
  return { byName, isComplete: isComplete && gate.fields.guards !== undefined };
}

export function signalsOfGuards(ids: string[], lookup: Lookup): GateSignals {
  const found: GateSignals = { byName: new Map(), isComplete: true };
  for (const id of new Set(ids)) {
    const guard = lookup.find('guard', id);
    if (!guard?.signals) found.isComplete = false;
    guard?.signals?.forEach((signal, index) => {
      const declarations = found.byName.get(signal.name) ?? [];
      found.byName.set(signal.name, declarations);
      declarations.push({ ...signal, guard, index });
    });
  }
  return found;
}
