import { Fault } from '../faults';
import { allOf, anyOf, truthOf } from '../spec/condition/evaluate';
import { type Clause, clauseText, parseCondition } from '../spec/condition/parse';
import type { Gate } from '../spec/kinds';
import type { Action, Signals, Truth } from '../spec/words';

export interface Decision {
  holds: Truth;
  action: Action;
  /** Every clause, in the order written. */
  clauses: { text: string; holds: Truth }[];
}

/**
 * What a Gate does, given the signals that its Guards reported. `undecided` names the signals of Guards that
 * were skipped. A Gate that cannot be decided never proceeds: it goes to a person.
 */
export function decide(
  gate: Pick<Gate, 'when' | 'then' | 'otherwise'>,
  signals: Signals,
  options: { undecided?: Iterable<string> } = {},
): Decision {
  const { always, alternatives, mistakes } = parseCondition(gate.when);
  if (mistakes[0]) throw new Fault(`The Gate's condition cannot be read. ${mistakes[0].message}`);
  if (always) return { holds: true, action: gate.then, clauses: [{ text: 'always', holds: true }] };

  const undecided = new Set(options.undecided);
  const truthOfClause = (clause: Clause) => {
    const name = clause.signal.text;
    const reported = Object.hasOwn(signals, name) ? signals[name] : undefined;
    return { text: clauseText(clause), holds: undecided.has(name) ? null : truthOf(clause, reported) };
  };
  const truths = alternatives.map((clauses) => clauses.map(truthOfClause));
  const holds = anyOf(truths.map((clauses) => allOf(clauses.map((clause) => clause.holds))));
  const action = holds === null ? 'human_review_required' : holds ? gate.then : gate.otherwise;
  return { holds, action, clauses: truths.flat() };
}
