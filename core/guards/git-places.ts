import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gitProgram } from '../git/program';
import { repositoryOf } from '../git/repository';

/** Where git's hooks and config are. Links are resolved here, once: one that appears later is not followed. */
export interface Places {
  files: string[];
  /** Folders that hold nothing but hooks. */
  hookFolders: string[];
  /** `core.hooksPath`, which may hold other files too. */
  chosenHooks?: string;
}

const HOOK_NAME =
  /^(?:(?:pre|post|prepare|commit|applypatch|push|proc|reference|sendemail|fsmonitor|p4)-[a-z-]+|update)$/;

/** Asked of git itself and not through core/git, whose hardening overrides this very setting. */
async function configuredPaths(top: string): Promise<{ hooks?: string; includes: string[] }> {
  const args = [
    'config',
    '-z',
    '--show-scope',
    '--show-origin',
    '--type=path',
    '--get-regexp',
    '^(core.hookspath|include.*path)$',
  ];
  // git exits with 1 when nothing matches.
  const { stdout } = await promisify(execFile)(gitProgram(), args, { cwd: top }).catch(() => ({
    stdout: '',
  }));
  const found: { hooks?: string; includes: string[] } = { includes: [] };
  for (const [, scope, origin = '', key, value = ''] of stdout.matchAll(
    /(\w+)\0file:([^\0]*)\0([^\n]*)\n([^\0]*)\0/g,
  )) {
    if (key === 'core.hookspath') found.hooks = resolve(top, value);
    else if (scope === 'local' || scope === 'worktree')
      found.includes.push(resolve(top, dirname(origin), value));
  }
  return found;
}

export function isFolder(path: string): boolean {
  return fs.existsSync(path) && fs.statSync(path).isDirectory();
}

export function namesIn(folder: string): string[] {
  return isFolder(folder) ? fs.readdirSync(folder) : [];
}

/** A git folder, and those of its submodules, whose names may have slashes. */
function withSubmodules(gitDir: string): string[] {
  const search = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => {
      const path = join(folder, name);
      return fs.existsSync(join(path, 'HEAD')) ? withSubmodules(path) : search(path);
    });
  return [gitDir, ...search(join(gitDir, 'modules'))];
}

export function hooksIn(folder: string | undefined): string[] {
  if (folder === undefined) return [];
  return namesIn(folder).flatMap((name) => (HOOK_NAME.test(name) ? join(folder, name) : []));
}

/** Writing to where a link leads changes the hook or the config just as well. */
function targetsOf(paths: string[]): string[] {
  const links = paths.filter((path) => fs.existsSync(path) && fs.lstatSync(path).isSymbolicLink());
  return links.map((link) => fs.realpathSync(link));
}

export async function placesOf(root: string): Promise<Places | undefined> {
  const repository = await repositoryOf(root);
  if (!repository) return undefined;
  const { top, gitDir, commonDir } = repository;
  const { hooks, includes } = await configuredPaths(top);
  const gitDirs = withSubmodules(commonDir);
  const files = [
    ...gitDirs.map((folder) => join(folder, 'config')),
    ...['config.worktree', 'commondir'].map((name) => join(gitDir, name)),
    join(commonDir, 'info', 'attributes'),
    ...includes,
    // In a linked worktree this is a file, which says where the rest is.
    join(top, '.git'),
  ];
  const hookFolders = gitDirs.map((folder) => join(folder, 'hooks'));
  return {
    files: [...files, ...targetsOf(files), ...targetsOf([...hookFolders, hooks].flatMap(hooksIn))],
    hookFolders: [...hookFolders, ...targetsOf(hookFolders)],
    chosenHooks: hooks,
  };
}
