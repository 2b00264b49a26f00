import { replacement } from '../../edits';
import { spanOf } from '../../file';
import { nearest } from '../../nearest';
import type { MeaningRule } from '../../rule';
import { code } from '../../wording';
import { asYaml } from '../../yaml/plain';

export const unknownCog: MeaningRule<'settings'> = {
  code: 'unknown-cog',
  severity: 'error',
  about: '`planner` and `judges` name Cogs of the same `gatehouse.yaml`.',
  kinds: ['settings'],
  *check(file) {
    if (!file.fields.cogs) return;
    const ids = new Set(file.fields.cogs.map(({ id }) => id));
    for (const { kind, id, path } of file.references) {
      if (kind !== 'settings-cog' || ids.has(id)) continue;
      const [at, meant] = [spanOf(file, ...path), nearest(id, ids)];
      const advice = meant ? `Did you mean ${code(meant)}?` : 'Add it there, or name another.';
      yield {
        at,
        message: `There is no Cog ${code(id)} under \`cogs\`. ${advice}`,
        fixes: meant ? [replacement(at, asYaml(meant))] : [],
      };
    }
  },
};
