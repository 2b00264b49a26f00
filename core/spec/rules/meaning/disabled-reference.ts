import { type Reference, type SpecFile, spanOf } from '../../file';
import { KINDS } from '../../layout';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';

function mustBeEnabled(file: SpecFile<'gate' | 'op' | 'settings'>, { kind, path }: Reference): boolean {
  if (file.kind === 'settings') return path[0] === 'gates' || path[0] === 'op' || path[0] === 'track';
  // A draft Op may name draft Cogs.
  return kind !== 'cog' || file.fields.enabled === true;
}

export const disabledReference: MeaningRule<'gate' | 'op' | 'settings'> = {
  code: 'disabled-reference',
  severity: 'error',
  about:
    'The Guards, Gates and Track of an Op are enabled, as are the Cogs of an enabled Op and the Gates, Op and Track that `gatehouse.yaml` chooses. A disabled Guard in a Gate is a warning.',
  kinds: ['gate', 'op', 'settings'],
  *check(file, lookup) {
    for (const reference of file.references) {
      const { kind, id, path } = reference;
      if (kind === 'settings-cog' || kind === 'frame' || kind === 'policy' || kind === 'guardrail') continue;
      if (!mustBeEnabled(file, reference) || lookup.find(kind, id)?.fields.enabled !== false) continue;
      if (file.kind === 'gate' && !file.fields.enabled) continue;
      yield {
        at: spanOf(file, ...path),
        severity: file.kind === 'gate' ? 'warning' : 'error',
        message: `The ${KINDS[kind].title} ${code(id)} is not enabled. Set \`enabled: true\` in its file, or remove it here.`,
      };
    }
  },
};
