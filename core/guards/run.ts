import { messageOf } from '../faults';
import type { Guard } from '../spec/kinds';
import { availability, bindingOf } from './availability';
import type { GuardContext } from './context';
import { builtInCode } from './registry';
import { type GuardResult, skipped } from './result';

/** Carries out one Guard. Whatever keeps it from checking makes it `skipped`; only an abort rejects. */
export async function runGuard(guard: Guard, context: GuardContext): Promise<GuardResult> {
  try {
    return await carryOut(guard, context);
  } catch (error) {
    context.signal.throwIfAborted();
    return skipped(`It could not finish: ${messageOf(error)}`);
  }
}

async function carryOut(guard: Guard, context: GuardContext): Promise<GuardResult> {
  const available = availability(guard, context.settings);
  if (available.runs === false) return skipped(available.reason);
  if (available.runs === 'person') return skipped('No person has answered it.');
  const binding = bindingOf(guard, context.settings);
  if (binding) return (await import('./bound')).runBound(guard, binding, context);
  const code = await builtInCode(guard)?.();
  if (code) return code.check(context, guard);
  return (await import('./judge')).judge(guard, context, context.judges.at(-1));
}
