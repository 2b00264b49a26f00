import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { code, codes } from '../../wording';

export const wrongStage: MeaningRule<'op'> = {
  code: 'wrong-stage',
  severity: 'error',
  about: 'An Op lists a Guard only under stages that the Guard has.',
  kinds: ['op'],
  *check(op, lookup) {
    for (const { kind, id, path } of op.references) {
      const stages = kind === 'guard' ? lookup.find('guard', id)?.fields.stages : undefined;
      if (!stages?.length || stages.some((stage) => stage === path[1])) continue;
      const message = `${code(id)} does not run at \`${path[1]}\`. List it under ${codes(stages, 'or')}, or add the stage to the Guard.`;
      yield { at: spanOf(op, ...path), message };
    }
  },
};
