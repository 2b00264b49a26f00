import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';

const isBlank = (value: string | unknown[] | undefined) =>
  (typeof value === 'string' ? value.trim() : value)?.length === 0;

export const emptyField: MeaningRule<'guard' | 'op'> = {
  code: 'empty-field',
  severity: 'error',
  about:
    "A Guard's `stages` and `check` are not empty, nor an Op's `owner`, `cogs`, `gates` and `guards.post_run`.",
  kinds: ['guard', 'op'],
  *check(file) {
    const needs =
      file.kind === 'guard'
        ? ([
            ['stages', file.fields.stages, 'Name at least one stage, such as `post_run`.'],
            ['check', file.fields.check, 'Say what the Guard checks.'],
          ] as const)
        : ([
            ['owner', file.fields.owner, 'Say who answers for the Op.'],
            ['cogs', file.fields.cogs, 'Name at least one Cog.'],
            ['gates', file.fields.gates, 'Name at least one Gate.'],
            [
              'guards.post_run',
              file.fields.guards?.post_run,
              'Name at least one Guard for the finished work.',
            ],
          ] as const);
    for (const [name, value, advice] of needs) {
      if (isBlank(value))
        yield { at: spanOf(file, ...name.split('.')), message: `\`${name}\` is empty. ${advice}` };
    }
  },
};
