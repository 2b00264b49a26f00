import { spanOf, type SpecFile } from '../../file';
import type { MeaningRule } from '../../rule';

const isBlank = (value: string | unknown[] | undefined) =>
  (typeof value === 'string' ? value.trim() : value)?.length === 0;

/** Each field that must not be empty: its name, its value, and what to do about it. */
function needsOf({ kind, fields }: SpecFile<'guard' | 'op'>) {
  if (kind === 'guard')
    return [
      ['stages', fields.stages, 'Name at least one stage, such as `post_run`.'],
      ['check', fields.check, 'Say what the Guard checks.'],
    ] as const;
  return [
    ['owner', fields.owner, 'Say who answers for the Op.'],
    ['cogs', fields.cogs, 'Name at least one Cog.'],
    ['gates', fields.gates, 'Name at least one Gate.'],
    ['guards.post_run', fields.guards?.post_run, 'Name at least one Guard for the finished work.'],
  ] as const;
}

export const emptyField: MeaningRule<'guard' | 'op'> = {
  code: 'empty-field',
  severity: 'error',
  about:
    "A Guard's `stages` and `check` are not empty, nor an Op's `owner`, `cogs`, `gates` and `guards.post_run`.",
  kinds: ['guard', 'op'],
  *check(file) {
    for (const [name, value, advice] of needsOf(file)) {
      if (isBlank(value))
        yield { at: spanOf(file, ...name.split('.')), message: `\`${name}\` is empty. ${advice}` };
    }
  },
};
