import type { Clause } from '../../condition/parse';
import { conditionOf, signalsFor } from '../../gate-reading';
import type { Signal } from '../../kinds';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

const COMPARE_WITH = { boolean: '`true` or `false`', number: 'a number', string: 'a word' };

export const signalType: MeaningRule<'gate'> = {
  code: 'signal-type',
  severity: 'warning',
  about: "A comparison fits its signal's type, and only numbers are ordered. Any other is always undecided.",
  kinds: ['gate'],
  *check(gate, lookup) {
    const condition = conditionOf(gate);
    if (!condition) return;
    const { byName } = signalsFor(gate, lookup);
    for (const { signal, comparison } of condition.clauses) {
      const type = byName.get(signal.text)?.[0]?.type;
      const advice = type && comparison && adviceFor(type, comparison);
      if (!advice) continue;
      yield {
        at: condition.locate({ start: signal.start, end: comparison.written.end }),
        message: `${code(signal.text)} is a ${type}, so this comparison can never be decided. ${advice}`,
      };
    }
  },
};

function adviceFor(
  type: Signal['type'],
  { operator, value }: NonNullable<Clause['comparison']>,
): string | undefined {
  if (typeof value !== type)
    return `Compare it with ${COMPARE_WITH[type]}, or change its \`type\` in the Guard.`;
  return type !== 'number' && operator !== '==' && operator !== '!=' ? 'Use `==` or `!=`.' : undefined;
}
