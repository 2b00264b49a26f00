import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ignoresOnDisk, outerRulesOf } from './ignores';
import { repositoryOf } from './repository';
import { readStaging } from './staging';

/** The folder that changes to a project are judged in, and the way from it down to the project's root. */
export interface Top {
  top: string;
  /** With a slash at its end; empty when the root is the top. */
  prefix: string;
}

/**
 * The top of the project's repository. A project stands alone if it has none, if the repository ignores it, or if
 * the repository is the home folder, as one for dotfiles is.
 */
export async function topOf(root: string): Promise<Top> {
  const alone = { top: realpathSync.native(root), prefix: '' };
  if (existsSync(join(root, '.git'))) return alone;
  const repository = await repositoryOf(root);
  if (!repository?.prefix || repository.top === homedir()) return alone;
  const { top, prefix } = repository;
  const outer = outerRulesOf({ ...repository, prefix: '' });
  const ignores = ignoresOnDisk(top, outer, () => readStaging(repository)?.index);
  return ignores.folder(prefix.slice(0, -1)) ? alone : { top, prefix };
}

/** The top that a root lies in by this prefix. */
export function topAbove(root: string, prefix = ''): Top {
  return { top: resolve(realpathSync.native(root), prefix.replace(/[^/]+/g, '..')), prefix };
}
