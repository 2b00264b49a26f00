import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import envPaths from 'env-paths';
import { ABSENT, DENIED, readIfThere, unless } from '../git/disk';
import type { PathMap } from './path-map';
import { leaves, realPathOf } from './relocate';

const PYTHON_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile', 'tox.ini'];
export const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin';

export interface PythonEnvironment {
  folder: string;
  /** Whether the project is installed there, so that tests would run the original's code. */
  isEditable: boolean;
  /** Whether its tool finds it by the project's path, and so has to be told of the copy. */
  isImplied: boolean;
}

function namesIn(folder: string): string[] {
  return unless([...ABSENT, ...DENIED], () => readdirSync(folder)) ?? [];
}

/** The text of the files by which the project is installed as editable under this prefix. */
function editablesIn(prefix: string, project: PathMap): string[] {
  const versions = namesIn(join(prefix, 'lib')).filter((name) => /^(python|pypy)/.test(name));
  const sites = [...versions.map((name) => join(prefix, 'lib', name)), join(prefix, 'Lib')];
  return sites
    .map((folder) => join(folder, 'site-packages'))
    .flatMap((site) =>
      namesIn(site)
        .filter((name) => /\.(pth|egg-link)$|^_.*editable.*\.py$/.test(name))
        .map((name) => String(unless(DENIED, () => readIfThere(join(site, name))) ?? '')),
    )
    .filter((text) => project.text(text) !== text);
}

/** Poetry and Pipenv name an environment after a hash of the project's path. */
function impliedEnvironments(root: string, env: NodeJS.ProcessEnv): string[] {
  const hashOf = (path: string) => createHash('sha256').update(path).digest('base64url').slice(0, 8);
  const named = (folder: string, hash: string) =>
    namesIn(folder)
      .filter((name) => name.includes(`-${hash}`))
      .map((name) => join(folder, name));
  const cache = env.POETRY_CACHE_DIR ?? envPaths('pypoetry', { suffix: '' }).cache;
  const data = env.XDG_DATA_HOME ?? join(homedir(), '.local', 'share');
  const pipenv = process.platform === 'win32' ? join(homedir(), '.virtualenvs') : join(data, 'virtualenvs');
  return [
    ...named(
      env.POETRY_VIRTUALENVS_PATH ?? join(cache, 'virtualenvs'),
      hashOf(process.platform === 'win32' ? root.toLowerCase() : root),
    ),
    ...named(env.WORKON_HOME ?? pipenv, hashOf(join(root, 'Pipfile'))),
  ];
}

/** The environments outside the project in which its tests or an agent's `pip install` would run. */
export function pythonEnvironments(top: string, root: string, project: PathMap): PythonEnvironment[] {
  const { env } = process;
  const isPython = [root, top].some((folder) => PYTHON_FILES.some((name) => existsSync(join(folder, name))));
  const onPath = (env.PATH ?? '').split(delimiter).map(dirname);
  const implied =
    isPython && !existsSync(join(root, '.venv')) ? impliedEnvironments(root, env).slice(-1) : [];
  const active = [env.VIRTUAL_ENV, env.UV_PROJECT_ENVIRONMENT, env.CONDA_PREFIX];
  const folders = [...active, ...onPath, ...implied].filter((folder) => folder && isAbsolute(folder));
  return [...new Set(folders as string[])].flatMap((folder) => {
    const isVirtual = existsSync(join(folder, 'pyvenv.cfg'));
    if (!isVirtual && !existsSync(join(folder, 'conda-meta'))) return [];
    if (!leaves(relative(top, realPathOf(folder))) || !leaves(relative(realPathOf(folder), top))) return [];
    const isEditable = editablesIn(folder, project).length > 0;
    const isImplied = implied.includes(folder) && !env.VIRTUAL_ENV;
    const isUsed = isEditable || isImplied || (isVirtual && active.includes(folder));
    return isUsed ? [{ folder, isEditable, isImplied }] : [];
  });
}
