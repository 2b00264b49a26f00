import type { ReadingRule } from '../../rule';
import { code } from '../../wording';

export const duplicateKey: ReadingRule = {
  code: 'duplicate-key',
  severity: 'error',
  about:
    'No mapping repeats a key. Overriding a merged (`<<`) key is no repeat. Upstream silently keeps the last.',
  *read({ yaml }) {
    if (!yaml || yaml.flaws.length > 0) return;
    for (const key of yaml.repeats) {
      const advice =
        key.text === '<<'
          ? 'Write `<<: [*first, *second]`.'
          : 'Remove one, or add the `-` of a new list item.';
      yield { at: key, message: `${code(key.text)} is already set in this mapping. ${advice}` };
    }
  },
};
