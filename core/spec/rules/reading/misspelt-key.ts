import { replacement } from '../../edits';
import type { ReadingRule } from '../../rule';
import { code } from '../../wording';

export const misspeltKey: ReadingRule = {
  code: 'misspelt-key',
  severity: 'error',
  about:
    'No key is a near miss of an absent field. Upstream ignores such a key, and the default applies unnoticed.',
  *read({ unknownKeys }) {
    for (const { key, meant } of unknownKeys) {
      if (!meant) continue;
      const message = `There is no field ${code(key.text)}. Did you mean ${code(meant)}?`;
      yield { at: key, message, fixes: [replacement(key, meant)] };
    }
  },
};
