import { fixOf, setField } from '../../edits';
import { isWritten, spanOf } from '../../file';
import type { MeaningRule } from '../../rule';

export const missingRetries: MeaningRule<'gate'> = {
  code: 'missing-retries',
  severity: 'error',
  about: 'When `then` or `otherwise` is `retry`, `max_retries` is 1 or more.',
  kinds: ['gate'],
  *check(gate) {
    const branch = (['then', 'otherwise'] as const).find((key) => gate.fields[key] === 'retry');
    if (!branch || gate.fields.max_retries !== 0) return;
    const after = isWritten(gate, 'otherwise') ? 'otherwise' : 'then';
    yield {
      at: spanOf(gate, isWritten(gate, 'max_retries') ? 'max_retries' : branch),
      message: '`retry` needs a limit. Set `max_retries` to 1 or more.',
      fixes: [fixOf('Set `max_retries` to 2', setField(gate, 'max_retries', '2', after))],
    };
  },
};
