import { type SpecFile, spanOf } from '../../file';
import { referenceId } from '../../reference';
import type { Finding, MeaningRule } from '../../rule';
import { code } from '../../wording';

/** `inner` is the key that names an item, in a list of mappings. */
function* repeats(file: SpecFile, key: string, items: string[] = [], inner?: string): Generator<Finding> {
  const seen = new Set<string>();
  for (const [index, item] of items.entries()) {
    if (seen.has(item)) {
      const message = `${code(item)} is already in \`${key}\`. ${inner ? 'Rename or remove' : 'Remove'} one.`;
      yield { at: inner ? spanOf(file, key, index, inner) : spanOf(file, key, index), message };
    }
    seen.add(item);
  }
}

export const repeatedItem: MeaningRule<'guard' | 'op' | 'track' | 'settings'> = {
  code: 'repeated-item',
  severity: 'error',
  about:
    "Nothing is repeated in a Guard's `stages`, an Op's `cogs` or `frames` (versions aside), a Track's `include`, or the ids of the Cogs in `gatehouse.yaml`. A signal that a Guard declares twice is a warning.",
  kinds: ['guard', 'op', 'track', 'settings'],
  *check(file) {
    switch (file.kind) {
      case 'guard': {
        yield* repeats(file, 'stages', file.fields.stages);
        const names = file.signals?.map(({ name }) => name);
        for (const finding of repeats(file, 'signals', names, 'name'))
          yield { ...finding, severity: 'warning' };
        return;
      }
      case 'op':
        yield* repeats(file, 'cogs', file.fields.cogs?.map(referenceId));
        return yield* repeats(file, 'frames', file.fields.frames?.map(referenceId));
      case 'track':
        return yield* repeats(file, 'include', file.fields.include);
      case 'settings': {
        const ids = file.fields.cogs?.map(({ id }) => id);
        return yield* repeats(file, 'cogs', ids, 'id');
      }
    }
  },
};
