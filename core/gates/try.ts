// Decides a Gate on signals that a person typed.
import { Fault } from '../faults';
import { typedValue } from '../guards/signals';
import type { Catalogue } from '../spec/catalogue';
import type { Gate, Guard } from '../spec/kinds';
import { nearest } from '../spec/nearest';
import { referenceId } from '../spec/reference';
import { code, codes } from '../spec/wording';
import type { Signals } from '../spec/words';
import { decide, type Decision } from './decide';

export interface Trial extends Decision {
  signals: Signals;
  /** Values that were not of their signal's type. As in a run, they leave the signal undecided. */
  warnings: string[];
}

export function guardsOf(catalogue: Catalogue, gate: Gate): Guard[] {
  return gate.guards.map(referenceId).map((id) => {
    const guard = catalogue.guards.get(id);
    if (guard) return guard;
    throw new Fault(`The Gate's Guard ${code(id)} is missing or has errors. \`gatehouse check\` shows them.`);
  });
}

function unknownName(problem: string, name: string, known: string[]): Fault {
  const meant = nearest(name, known);
  const choices = known.length > 0 ? ` It can be ${codes([...new Set(known)], 'or')}.` : '';
  return new Fault(`${problem} ${code(name)}.${meant ? ` Did you mean ${code(meant)}?` : choices}`);
}

function signalsOfSkipped(guards: Guard[], skipped: string[]): string[] {
  const listed = guards.map(({ id }) => id);
  return skipped.flatMap((id) => {
    const guard = guards[listed.indexOf(referenceId(id))];
    if (!guard) throw unknownName('This Gate lists no Guard', id, listed);
    return guard.signals.map(({ name }) => name);
  });
}

/** `assignments` are `name=value`. A signal that is not given counts as left out by a Guard that ran. */
export function tryGate(
  catalogue: Catalogue,
  gate: Gate,
  assignments: string[],
  skipped: string[] = [],
): Trial {
  const guards = guardsOf(catalogue, gate);
  const declared = guards.flatMap(({ signals }) => signals);
  const names = declared.map(({ name }) => name);
  const undecided = signalsOfSkipped(guards, skipped);
  const signals: Signals = {};
  const warnings: string[] = [];
  for (const assignment of assignments) {
    const [, name, text] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (name === undefined || text === undefined) {
      throw new Fault(
        `${code(assignment)} has no value. Write each signal as name=value, such as \`confidence=0.7\`.`,
      );
    }
    const signal = declared[names.indexOf(name)];
    if (!signal) throw unknownName('No Guard of this Gate reports', name, names);
    const value = typedValue(text, signal.type);
    signals[name] = value ?? text;
    if (value !== undefined) continue;
    undecided.push(name);
    const expected = signal.type === 'number' ? 'a number' : '`true` or `false`';
    warnings.push(`${code(name)} takes ${expected}, not ${code(text)}, so it is undecided.`);
  }
  return { ...decide(gate, signals, { undecided }), signals, warnings };
}
