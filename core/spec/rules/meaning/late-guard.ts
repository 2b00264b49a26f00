import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { STAGES } from '../../words';
import { code, codes } from '../../wording';

export const lateGuard: MeaningRule<'gate'> = {
  code: 'late-guard',
  severity: 'warning',
  about: "Each of a Gate's Guards runs at the Gate's stage or an earlier one.",
  kinds: ['gate'],
  *check(gate, lookup) {
    const { stage } = gate.fields;
    if (!stage) return;
    for (const { id, path } of gate.references) {
      const stages = lookup.find('guard', id)?.fields.stages ?? [];
      if (stages.length === 0 || stages.some((each) => STAGES.indexOf(each) <= STAGES.indexOf(stage)))
        continue;
      const message = `${code(id)} runs only at ${codes(stages, 'and')}, after this Gate decides at \`${stage}\`. Move the Gate later, or add the stage to the Guard.`;
      yield { at: spanOf(gate, ...path), message };
    }
  },
};
