import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GitCall } from '../git/command';
import type { Algorithm } from '../git/repository';

/** The start of a config file, for a repository with this kind of hash. */
export function formatConfig(algorithm: Algorithm): string {
  return `[core]\n\trepositoryformatversion = ${algorithm === 'sha1' ? 0 : '1\n[extensions]\n\tobjectformat = sha256'}\n`;
}

/** Makes a git folder in which files are taken byte for byte, and no hook or filter exists. */
export function makePlainGit(gitDir: string, algorithm: Algorithm): void {
  for (const name of ['objects', 'refs', 'info']) mkdirSync(join(gitDir, name), { recursive: true });
  const core = `[core]\n\tlooseCompression = 1\n\tfileMode = ${process.platform !== 'win32'}\n\tlongpaths = true\n`;
  writeFileSync(join(gitDir, 'config'), formatConfig(algorithm) + core);
  writeFileSync(join(gitDir, 'info', 'attributes'), '* -text -filter -ident -working-tree-encoding\n');
  writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/none\n');
}

export function plainCall(gitDir: string, tree: string, index = join(gitDir, 'index')): GitCall {
  const noSettings = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(gitDir, 'none') };
  return { cwd: tree, env: { GIT_DIR: gitDir, GIT_WORK_TREE: tree, GIT_INDEX_FILE: index, ...noSettings } };
}
