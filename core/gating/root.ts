import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hasSettings, projectRoot } from '../spec/root';
import { runsFolder } from '../track/paths';

/** The root that changes are judged and recorded in. A folder that has runs of its own stays their root. */
export async function gatedRoot(folder: string): Promise<string> {
  const root = projectRoot(folder);
  if (hasSettings(root) || existsSync(join(root, '.git')) || existsSync(runsFolder(root))) return root;
  const [{ topOf }, { projectsIn }] = await Promise.all([import('../git/top'), import('./projects')]);
  const { top, prefix } = await topOf(root);
  return prefix ? resolve(top, projectsIn(top)(prefix).prefix) : root;
}
