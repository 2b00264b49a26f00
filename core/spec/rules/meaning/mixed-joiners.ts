import { clauseText } from '../../condition/parse';
import { conditionOf } from '../../gate-reading';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

export const mixedJoiners: MeaningRule<'gate'> = {
  code: 'mixed-joiners',
  severity: 'warning',
  about: 'A condition uses `and` or `or`, not both. Gatehouse binds `and` tighter; upstream does not say.',
  kinds: ['gate'],
  *check(gate) {
    const condition = conditionOf(gate);
    if (!condition || condition.mistakes.length > 0 || condition.alternatives.length < 2) return;
    const joiner = condition.tokens.find(({ type, text }) => type === 'joiner' && text === 'and');
    if (!joiner) return;
    const reading = condition.alternatives
      .map((clauses) =>
        clauses.length > 1 ? `(${clauses.map(clauseText).join(' and ')})` : clauses.map(clauseText).join(''),
      )
      .join(' or ');
    yield {
      at: condition.locate(joiner),
      message: `\`and\` is mixed with \`or\`. Gatehouse reads this as ${code(reading)}; other tools may not. One Gate for each side of \`or\` leaves no doubt.`,
    };
  },
};
