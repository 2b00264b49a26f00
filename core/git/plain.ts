// A plain git folder takes files byte for byte: no setting, hook or filter of the user's applies there.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../write-whole';
import { listPaths } from './listings';
import type { Algorithm } from './repository';

/** Git before 2.32 always reads the user's global settings. These override any that could make it miss a change. */
const CONFIG = `[core]
trustctime = true
checkStat = default
preloadIndex = true
autocrlf = false
longpaths = true
fileMode = ${process.platform !== 'win32'}
`;

/** The start of a config file, for a repository with this kind of hash. */
export function formatConfig(algorithm: Algorithm): string {
  return `[core]\n\trepositoryformatversion = ${algorithm === 'sha1' ? 0 : '1\n[extensions]\n\tobjectformat = sha256'}\n`;
}

/** Writes nothing if the folder is whole, so it works on a full disk. */
export function makePlainGit(gitDir: string, algorithm: Algorithm): void {
  // Git insists on these, and a backup may have dropped them for being empty.
  for (const name of ['objects', 'refs', 'info'])
    mkdirSync(join(gitDir, name), { recursive: true, mode: 0o700 });
  if (existsSync(join(gitDir, 'HEAD'))) return;
  const write = (name: string, text: string) => writeWhole(join(gitDir, name), text, { flush: false });
  write('config', formatConfig(algorithm) + CONFIG);
  write('info/attributes', '* -text -filter -ident -working-tree-encoding\n');
  write('HEAD', 'ref: refs/heads/none\n');
}

/** How to run git with a plain git folder, on a tree and with more variables. */
export function plainCall(gitDir: string, tree = gitDir, more: Record<string, string> = {}) {
  const noSettings = {
    GIT_CONFIG_GLOBAL: join(gitDir, 'none'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
  };
  return { cwd: tree, env: { GIT_DIR: gitDir, GIT_WORK_TREE: tree, ...noSettings, ...more } };
}

/**
 * The files of an index that may have changed in the tree, or undefined if all must be looked at. Git finds them
 * several times as fast as Node can, on all cores. Not on Windows, where it does not see the change time, and would
 * miss an edit that keeps a file's size and modification time.
 */
export async function suspectsIn(gitDir: string, tree: string, index: string): Promise<string[] | undefined> {
  // To git, a missing index is an empty one.
  if (process.platform === 'win32' || !existsSync(index)) return undefined;
  const args = ['diff-files', '--name-only', '--no-renames', '--ignore-submodules', '-z'];
  return listPaths(args, plainCall(gitDir, tree, { GIT_INDEX_FILE: index })).catch(() => undefined);
}
