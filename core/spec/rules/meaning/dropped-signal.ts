import { builtInFiles } from '../../built-in';
import { signalsOf } from '../../condition/parse';
import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

export const droppedSignal: MeaningRule<'guard'> = {
  code: 'dropped-signal',
  severity: 'warning',
  about:
    'A Guard that replaces a built-in one still declares the signals that the built-in Gates read from it.',
  kinds: ['guard'],
  *check(guard, lookup) {
    const declared = guard.signals?.map(({ name }) => name);
    const files = builtInFiles();
    const original = files.find(({ kind, id }) => kind === 'guard' && id === guard.id);
    for (const { name } of original?.signals ?? []) {
      if (!declared || declared.includes(name)) continue;
      const reads = (when = '') => signalsOf(when).includes(name);
      const gate = files.find(
        (file) => file.kind === 'gate' && reads(file.fields.when) && lookup.find('gate', file.id)?.builtIn,
      );
      if (!gate) continue;
      const message = `This replaces a built-in Guard, from which the Gate ${code(gate.id)} reads ${code(name)}. Declare that signal, or give this Guard another id.`;
      yield { at: spanOf(guard, 'id'), message };
    }
  },
};
