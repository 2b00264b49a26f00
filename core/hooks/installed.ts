import { join } from 'node:path';
import { readIfThere } from '../disk';
import { nearestTop } from '../git/repository';
import type { Agent } from '../agents/agent';
import { OWN_COMMAND } from '../agents/command';

/** The folder that the agent's `file` starts from. */
export function folderFor(root: string, { atTop }: Agent): string {
  return (atTop && nearestTop(root)) || root;
}

export function isInstalled(root: string, agent: Agent): boolean {
  return OWN_COMMAND.test(readIfThere(join(folderFor(root, agent), agent.file))?.toString() ?? '');
}
