import { join } from 'node:path';
import { readIfThere } from '../git/disk';
import type { Agent } from './agents/agent';
import { OWN_COMMAND } from './agents/command';

export function isInstalled(root: string, agent: Agent): boolean {
  return OWN_COMMAND.test(readIfThere(join(root, agent.file))?.toString() ?? '');
}
