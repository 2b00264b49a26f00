import type { Settings } from '../spec/settings';
import type { Guard } from '../spec/kinds';
import { builtInCode } from './registry';

export type Availability =
  { runs: 'command' | 'built-in' | 'cog' | 'person' } | { runs: false; reason: string };

export function bindingOf(guard: Guard, { guards }: Settings): Settings['guards'][string] | undefined {
  return Object.hasOwn(guards, guard.id) ? guards[guard.id] : undefined;
}

/** Who or what carries out a Guard under these settings, or why nothing can. */
export function availability(guard: Guard, settings: Settings): Availability {
  if (!guard.enabled) return { runs: false, reason: 'It is disabled. Set `enabled: true` in its spec.' };
  if (bindingOf(guard, settings)) return { runs: 'command' };
  switch (guard.method) {
    case 'human':
      return { runs: 'person' };
    case 'algorithmic':
      return builtInCode(guard)
        ? { runs: 'built-in' }
        : unbound(guard, 'It has no built-in code, and no command is bound to it.');
    case 'cog': {
      const judges = new Set(settings.judges ?? settings.cogs.map(({ id }) => id)).size;
      if (judges === 0) return unbound(guard, 'There is no Cog to judge it.');
      if (judges === 1 && guard.id === 'consensus-guard')
        return unbound(guard, 'It needs two Cogs to judge.');
      return { runs: 'cog' };
    }
  }
}

function unbound({ id }: Guard, why: string): Availability {
  const advice = `To bind a command, add \`${id}: { run: COMMAND }\` under \`guards\` in gatehouse.yaml.`;
  return { runs: false, reason: `${why} ${advice}` };
}
