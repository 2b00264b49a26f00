import { createCog } from '../cogs/create';
import type { Cog, CogHost } from '../cogs/types';
import type { CogSettings, Settings } from '../spec/settings';
import type { Copy } from './copy';

/** Makes the agents among these Cogs start in the copy. A model needs no copy. */
export function cogsIn(
  copy: Copy | undefined,
  cogs: CogSettings[],
  { root, host, settings, test }: { root: string; host: CogHost; settings: Settings; test?: string },
): Cog[] {
  const outageMs = settings.limits.outage_minutes * 60_000;
  return cogs.map((cog) => {
    if (!copy) return createCog(cog, { root, host, outageMs, env: process.env, test });
    const { command, env } = copy.agent(cog.acp ?? cog.command ?? '', process.env);
    const inCopy = { ...cog, command: cog.command && command, acp: cog.acp && command };
    return createCog(inCopy, { root: copy.root, host, outageMs, env, test: test && copy.toCopy(test) });
  });
}
