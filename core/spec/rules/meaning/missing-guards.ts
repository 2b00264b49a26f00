import { isWritten, spanOf } from '../../file';
import { conditionOf } from '../../gate-reading';
import type { MeaningRule } from '../../rule';
import { guardAdditions } from './unknown-signal';

export const missingGuards: MeaningRule<'gate'> = {
  code: 'missing-guards',
  severity: 'error',
  about: 'Unless `when` is `always`, a Gate lists at least one Guard.',
  kinds: ['gate'],
  *check(gate, lookup) {
    const clauses = conditionOf(gate)?.clauses ?? [];
    if (gate.fields.guards?.length !== 0 || clauses.length === 0) return;
    const reporters = new Set(clauses.flatMap(({ signal }) => lookup.reporters(signal.text)));
    yield {
      at: spanOf(gate, isWritten(gate, 'guards') ? 'guards' : 'when'),
      message:
        'The condition reads signals, but the Gate has no Guard. List the Guards that report them under `guards`.',
      fixes: guardAdditions(gate, [...reporters]),
    };
  },
};
