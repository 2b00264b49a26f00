import { keysOf } from '../cogs/keys';
import { createRedactor } from '../secrets/redact';
import type { GuardContext } from './context';

/** For what a Guard sends to a model: a judge's prompt, and findings, which go on to the working Cog. */
export async function redactorOf({
  root,
  settings,
  host,
}: GuardContext): Promise<(text: string) => Promise<string>> {
  return createRedactor({ values: await keysOf(settings.cogs, host), names: [], root });
}
