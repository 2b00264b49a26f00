import { allOf, anyOf, truthOf } from '../../condition/evaluate';
import type { Clause } from '../../condition/parse';
import { type GateSignals, conditionOf, signalsFor } from '../../gate-reading';
import type { MeaningRule } from '../../rule';
import type { SignalValue } from '../../words';
import { code } from '../../wording';

/** The search is cubic in the number of clauses. */
const MOST_CLAUSES = 64;

export const constantCondition: MeaningRule<'gate'> = {
  code: 'constant-condition',
  severity: 'warning',
  about:
    'A condition can come out both ways: `a > 1 and a < 0` never holds, and `a > 0 or a < 1` always does.',
  kinds: ['gate'],
  *check(gate, lookup) {
    const condition = conditionOf(gate);
    if (!condition || condition.mistakes.length > 0 || condition.clauses.length > MOST_CLAUSES) return;
    const { clauses, alternatives, locate } = condition;
    const names = clauses.map(({ signal }) => signal.text);
    const spanning = (some: Clause[]) => {
      const last = some.at(-1);
      return locate({
        start: some[0]?.signal.start ?? 0,
        end: (last?.comparison?.written ?? last?.signal)?.end ?? 0,
      });
    };
    // It takes two clauses on one signal to contradict or complete each other.
    for (const name of new Set(names.filter((each, index) => names.indexOf(each) !== index))) {
      const isOwn = ({ signal }: Clause) => signal.text === name;
      const values = tellingValues(name, clauses.filter(isOwn), signalsFor(gate, lookup));
      const truth = (some: Clause[], value: SignalValue) =>
        allOf(some.map((clause) => truthOf(clause, value)));
      if (values.length === 0) continue;
      for (const alternative of alternatives) {
        if (!values.every((value) => truth(alternative.filter(isOwn), value) === false)) continue;
        const message = `This is never true: no value of ${code(name)} meets all of it. Check the operators, or use \`or\`.`;
        yield { at: spanning(alternative), message };
      }
      const alone = alternatives.filter((alternative) => alternative.every(isOwn));
      if (values.every((value) => anyOf(alone.map((alternative) => truth(alternative, value))) === true)) {
        const message = `This is true for every value of ${code(name)}. Check the operators, or write \`always\`.`;
        yield { at: spanning(clauses), message };
      }
    }
  },
};

/** One value from each range over which the clauses could come out differently. */
function tellingValues(name: string, clauses: Clause[], { byName }: GateSignals): SignalValue[] {
  const written = clauses.map(({ comparison }) => comparison?.value);
  switch (byName.get(name)?.[0]?.type) {
    case 'boolean':
      return [true, false];
    case 'string':
      return ['', 'any other', ...written.filter((value) => typeof value === 'string')];
    case 'number': {
      const points = [0, ...written.filter((value) => typeof value === 'number')].sort((a, b) => a - b);
      const between = points.slice(1).map((point, index) => (point + (points[index] ?? point)) / 2);
      return [-Infinity, ...points, ...between, Infinity];
    }
    default:
      return [];
  }
}
