import { conditionOf, signalsFor } from '../../gate-reading';
import type { MeaningRule } from '../../rule';
import { code, codes } from '../../wording';

export const ambiguousSignal: MeaningRule<'gate'> = {
  code: 'ambiguous-signal',
  severity: 'warning',
  about: "A signal that a Gate reads is declared by only one of the Gate's Guards.",
  kinds: ['gate'],
  *check(gate, lookup) {
    const condition = conditionOf(gate);
    if (!condition || gate.references.length < 2) return;
    const { byName } = signalsFor(gate, lookup);
    for (const { signal } of condition.clauses) {
      const guards = [...new Set(byName.get(signal.text)?.map(({ guard }) => guard.id))];
      if (guards.length < 2) continue;
      const message = `${codes(guards, 'and')} each report ${code(signal.text)}, and only one value can count. Rename the signal in one of them.`;
      yield { at: condition.locate(signal), message };
    }
  },
};
