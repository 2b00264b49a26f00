import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { gatedRoot } from '../gating/root';
import { topOf, type Top } from '../git/top';
import { wayFrom } from '../places';
import { hasSettings, projectRoot } from '../spec/root';
import type { Agent } from '../agents/agent';

/** The folder that the agent's hooks were installed in. Its shell may have moved below that. */
function installedAbove(folder: string, agent: Agent): string | undefined {
  if (folder === homedir()) return undefined;
  if (existsSync(join(folder, agent.file))) return folder;
  const isLast = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isLast ? undefined : installedAbove(dirname(folder), agent);
}

export interface Place extends Top {
  /** Where the agent's settings lie. */
  base: string;
}

/** The project that a call is about. The home folder is never a project. */
export async function placeOf(agent: Agent, given: string[]): Promise<Place | undefined> {
  const folders = [...given, process.cwd()].filter(existsSync).map((folder) => realpathSync.native(folder));
  const [first] = folders;
  const base = folders.map((folder) => installedAbove(folder, agent)).find(Boolean) ?? first;
  if (first === undefined || base === undefined || base === homedir()) return undefined;
  const { top, prefix } = await topOf(await gatedRoot(base));
  // Started in a package with settings of its own, the agent is judged by those.
  const nearest = projectRoot(first);
  const isPackage = nearest.startsWith(base + sep) && hasSettings(nearest);
  return { top, base, prefix: isPackage ? `${wayFrom(top, nearest)}/` : prefix };
}
