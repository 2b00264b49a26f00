import type { Guard } from '../../spec/kinds';
import type { GuardContext } from '../context';
import { judge } from '../judge';
import { type GuardResult, resultOf, skipped } from '../result';

/**
 * Each judge says, without hearing the others, whether the change meets the Guard's `check`. The signal is the share that say no,
 * so that judges who all reject a change do not count as agreeing with it.
 */
export async function check(context: GuardContext, guard: Guard): Promise<GuardResult> {
  const question = { ...guard, signals: [] };
  const verdicts = await Promise.all(
    context.judges.map(async (cog) => ({ cog, result: await judge(question, context, cog) })),
  );
  const objections: string[] = [];
  for (const { cog, result } of verdicts) {
    if (result.status === 'skipped') return result;
    if (result.status === 'failed')
      objections.push(`\`${cog.id}\` rejects the change. ${result.findings}`.trim());
  }
  if (verdicts.length < 2) return skipped('It needs two Cogs to judge.');
  return resultOf(objections, { consensus_disagreement: objections.length / verdicts.length });
}
