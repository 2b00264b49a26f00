import { accessSync, constants } from 'node:fs';
import { missingKey } from '../../cogs/keys';
import { codeOf } from '../../faults';
import type { GuardContext } from '../context';
import { type GuardResult, resultOf } from '../result';

export function unwritable(folder: string): string | undefined {
  try {
    accessSync(folder, constants.W_OK);
    return undefined;
  } catch (error) {
    return `${folder} cannot be written to (${codeOf(error)}).`;
  }
}

/** The workspace can be written to, and some Cog has its key. One without is passed over when its turn comes. */
export async function check({ root, settings, host }: GuardContext): Promise<GuardResult> {
  const keys = await Promise.all(settings.cogs.map((cog) => missingKey(cog, host)));
  const problems = [unwritable(root), ...(keys.includes(undefined) ? [] : keys)].filter(
    (problem) => problem !== undefined,
  );
  return resultOf(problems, { permission_denied: problems.length > 0 });
}
