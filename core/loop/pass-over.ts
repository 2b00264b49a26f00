import type { Cog, NoAnswer } from '../cogs/types';
import type { Run } from './run';
import { ending, type Step } from './steps';

/**
 * What follows when a Cog could not be asked. One that can never work is passed over, and the step is taken again
 * with `another`. An outage moves to no other Cog: that would spend more for a reason that passes by itself.
 */
export async function afterNoAnswer(
  run: Run,
  { cog, another, again }: { cog: Cog; another: boolean; again: 'attempt' | 'plan' },
  answer: Exclude<NoAnswer, { kind: 'unusable' }>,
): Promise<Step> {
  if (answer.kind === 'outage') return ending('unresolved', answer.reason, 'outage');
  if (!another && !run.inputs.race)
    return ending('unresolved', answer.reason, answer.notRunning ? 'outage' : 'environment');
  const attempt = again === 'attempt' ? run.attempt.attempt : undefined;
  const reason = answer.reason.replace(`Cog \`${cog.id}\`: `, '');
  await run.emit({ type: 'pass_over', cog: cog.id, attempt, reason });
  // In a race, the other Cogs are at work already.
  return another ? { to: again } : ending('unresolved', answer.reason, 'environment');
}
