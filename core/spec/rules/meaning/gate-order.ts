import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { STAGES, type Stage } from '../../words';
import { code } from '../../wording';

export const gateOrder: MeaningRule<'op'> = {
  code: 'gate-order',
  severity: 'error',
  about: "Down an Op's `gates`, the stages never go back.",
  kinds: ['op'],
  *check(op, lookup) {
    let previous: { id: string; stage: Stage } | undefined;
    for (const { kind, id, path } of op.references) {
      const stage = kind === 'gate' ? lookup.find('gate', id)?.fields.stage : undefined;
      if (!stage) continue;
      if (previous && STAGES.indexOf(stage) < STAGES.indexOf(previous.stage)) {
        const message = `${code(id)} decides at \`${stage}\`, but follows ${code(previous.id)} at \`${previous.stage}\`. Move it up.`;
        yield { at: spanOf(op, ...path), message };
      }
      previous = { id, stage };
    }
  },
};
