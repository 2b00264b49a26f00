import { join } from 'node:path';
import { readIfThere, statIfThere } from '../disk';
import { nearestTop } from '../git/repository';
import type { Agent } from '../agents/agent';
import { OWN_COMMAND } from '../agents/command';
import { lastFiring } from './fired';
import type { Place } from './place';

/** The folder that the agent's `file` starts from. */
export function folderFor(root: string, { atTop }: Agent): string {
  return (atTop && nearestTop(root)) || root;
}

export function isInstalled(root: string, agent: Agent): boolean {
  return OWN_COMMAND.test(readIfThere(join(folderFor(root, agent), agent.file))?.toString() ?? '');
}

/** Whether the hook before a tool has fired since the agent's settings were last written. */
export function reportsTools({ top, base }: Place, agent: Agent): boolean {
  const written = statIfThere(join(folderFor(base, agent), agent.file))?.mtime.toISOString();
  return written !== undefined && written < (lastFiring(top, agent.id, 'before_tool') ?? '');
}
