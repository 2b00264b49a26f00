import { replacement } from '../../edits';
import { spanOf } from '../../file';
import { conditionOf } from '../../gate-reading';
import type { MeaningRule } from '../../rule';

export const conditionSyntax: MeaningRule<'gate'> = {
  code: 'condition-syntax',
  severity: 'error',
  about:
    '`when` is `always`, or clauses of the form `signal` or `signal OPERATOR value` joined by `and` and `or`.',
  kinds: ['gate'],
  *check(gate) {
    const condition = conditionOf(gate);
    if (!condition) return;
    for (const mistake of condition.mistakes) {
      const at = mistake.start < mistake.end ? condition.locate(mistake) : spanOf(gate, 'when');
      const fixes = mistake.replacement === undefined ? [] : [replacement(at, mistake.replacement)];
      yield { at, message: mistake.message, fixes };
    }
  },
};
