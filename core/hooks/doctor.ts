import { topOf } from '../git/top';
import { ageText } from '../report/words';
import { isOnPath } from '../process/on-path';
import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/registry';
import { lastFiring } from './fired';
import { isInstalled } from './installed';

export const NOT_ON_PATH =
  'The hooks call `gatehouse`, which is not on PATH. Until it is, no turn is checked.';

function findingFor(top: string, { id, name, advice }: Agent) {
  const [prompt, end] = [lastFiring(top, id, 'prompt'), lastFiring(top, id, 'end')];
  const when = (time?: string) => (time ? ageText(time) : 'never');
  const title = `Hooks of ${name}: last fired at a prompt ${when(prompt)}, at a turn's end ${when(end)}`;
  return prompt && end ? { ok: true, title } : { ok: 'warning' as const, title, advice };
}

/** The lines of `doctor` about the hooks that the project has. */
export async function hookFindings(root: string) {
  const installed = AGENTS.filter((agent) => isInstalled(root, agent));
  if (installed.length === 0) return [];
  const { top } = await topOf(root);
  const unreachable = isOnPath('gatehouse')
    ? []
    : [{ ok: 'warning' as const, title: 'Hooks', advice: NOT_ON_PATH }];
  return [...unreachable, ...installed.map((agent) => findingFor(top, agent))];
}
