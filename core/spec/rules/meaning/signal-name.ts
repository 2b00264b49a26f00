import { isSignalName } from '../../condition/tokens';
import { replacement } from '../../edits';
import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

export const signalName: MeaningRule<'guard'> = {
  code: 'signal-name',
  severity: 'warning',
  about:
    "A signal's name is one that a condition can use: a-z, then a-z, digits and `_`; not `and`, `or`, `true` or `false`.",
  kinds: ['guard'],
  *check(guard) {
    for (const [index, { name }] of guard.signals?.entries() ?? []) {
      if (isSignalName(name)) continue;
      const at = spanOf(guard, 'signals', index, 'name');
      const mended = name.replace(/(?<=[a-z])(?=[A-Z])|[\s.-]+/g, '_').toLowerCase();
      yield {
        at,
        message: `No condition can read a signal named ${code(name)}. Use a-z, digits and \`_\`, starting with a letter.`,
        fixes: isSignalName(mended) ? [replacement(at, mended)] : [],
      };
    }
  },
};
