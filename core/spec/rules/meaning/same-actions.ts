import { isWritten, spanOf } from '../../file';
import type { MeaningRule } from '../../rule';

export const sameActions: MeaningRule<'gate'> = {
  code: 'same-actions',
  severity: 'error',
  about: '`then` differs from `otherwise`, whose default is `proceed`.',
  kinds: ['gate'],
  *check(gate) {
    const action = gate.fields.then;
    if (!action || action !== gate.fields.otherwise) return;
    const hasOtherwise = isWritten(gate, 'otherwise');
    const second = hasOtherwise ? '`otherwise`' : 'the default `otherwise`';
    yield {
      at: spanOf(gate, hasOtherwise ? 'otherwise' : 'then'),
      message: `\`then\` and ${second} are both \`${action}\`, so the Gate decides nothing. Change one.`,
    };
  },
};
