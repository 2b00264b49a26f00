import type { Cog } from '../cogs/types';
import { isRecord } from '../json';
import type { Guard } from '../spec/kinds';
import type { Signals } from '../spec/words';
import type { GuardContext } from './context';
import { lastObject } from './json';
import { judgePrompt } from './judge-prompt';
import { type GuardResult, skipped } from './result';
import { signalFlaw } from './signals';

/** A judge whose reply cannot be read is told why, once. */
const TRIES = 2;

/** Has a Cog judge the change against the Guard's `check`. */
export async function judge(guard: Guard, context: GuardContext, cog: Cog | undefined): Promise<GuardResult> {
  if (!cog) return skipped('There is no Cog to judge it.');
  let problem: string | undefined;
  for (let tried = 0; tried < TRIES; tried++) {
    const prompt = (budget: number) => judgePrompt(guard, context, { budget, problem });
    const answer = await cog.ask({ purpose: 'judge', prompt }, context.calls);
    if (answer.kind !== 'answer') return skipped(`The judge \`${cog.id}\` gave no answer: ${answer.reason}`);
    const result = readJudgement(guard, answer.text);
    if (result.status !== 'skipped') return result;
    problem = result.reason;
  }
  return skipped(`The answer of the judge \`${cog.id}\` could not be read. ${problem}`);
}

function readJudgement(guard: Guard, reply: string): GuardResult {
  const { passed, signals = {}, findings } = lastObject(reply)?.object ?? {};
  if (typeof passed !== 'boolean' || !isRecord(signals)) {
    return skipped('It did not end with a JSON object that has `passed` and `signals`.');
  }
  const flaw = signalFlaw(guard, signals);
  if (flaw) return skipped(flaw);
  // A missing signal would read as false, so a judge must give each one.
  const missing = guard.signals.find(({ name }) => !Object.hasOwn(signals, name));
  if (missing) return skipped(`It left out the signal \`${missing.name}\`.`);
  const lines = [findings].flat().filter((line) => typeof line === 'string');
  return { status: passed ? 'passed' : 'failed', signals: signals as Signals, findings: lines.join('\n') };
}
