// Python finds an editable project through its environment, which may lie outside the project.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { namesIn, readIfThere, textIn } from '../disk';
import { isEnvironment } from '../git/installed';
import { existsIn } from '../git/names';
import { isInside, realPathOf } from '../places';
import { sitePackagesOf } from '../testing/site-packages';
import type { PathMap } from './path-map';

const PYTHON_FILES = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile', 'tox.ini'];
export const SCRIPTS = process.platform === 'win32' ? 'Scripts' : 'bin';

export interface Python {
  /** The virtual and conda environments in which tests, or an agent's `pip install`, would run. */
  environments: {
    folder: string;
    /** Tests that used the original would run the project's code, or find no packages. */
    isNeeded: boolean;
    /** Its tool finds it by the project's path, and so has to be told of its copy. */
    isImplied: boolean;
  }[];
  /** The project's folders from which a Python that cannot be copied, such as the system's, imports. */
  importedFrom: string[];
  /** The `site-packages` of every Python that imports from the project. */
  sites: string[];
}

/** The folders of the project that editable installs under this prefix import from. */
function editablesIn(prefix: string, project: PathMap): string[] {
  return sitePackagesOf(prefix)
    .flatMap((site) => namesIn(site).map((name) => join(site, name)))
    .filter((file) => /\.(pth|egg-link)$|[\\/]_[^\\/]*editable[^\\/]*\.py$/.test(file))
    .flatMap((file) => {
      const text = textIn(file);
      if (!file.endsWith('.py')) return text.split(/\r?\n/);
      // A finder names each package's own folder.
      return Array.from(text.matchAll(/'([^'\n]+)'/g), ([, path = '']) => path.replaceAll('\\\\', '\\')).map(
        dirname,
      );
    })
    .filter((folder) => isAbsolute(folder) && project.text(folder) !== folder);
}

/** `.venv` may be a file that names one. Without it, Poetry and Pipenv name one after a hash of the project's path. */
function impliedEnvironments(root: string, env: NodeJS.ProcessEnv): string[] {
  const own = join(root, '.venv');
  if (existsSync(own)) return [resolve(root, String(readIfThere(own) ?? own).trim())];
  const named = (folder: string, path: string) => {
    const hash = createHash('sha256').update(path).digest('base64url').slice(0, 8);
    return namesIn(folder).flatMap((name) => (name.includes(`-${hash}`) ? join(folder, name) : []));
  };
  const onWindows = process.platform === 'win32';
  const cache = env.POETRY_CACHE_DIR ?? envPaths('pypoetry', { suffix: '' }).cache;
  const data = env.XDG_DATA_HOME ?? join(homedir(), '.local', 'share');
  const pipenv = onWindows ? join(homedir(), '.virtualenvs') : join(data, 'virtualenvs');
  const poetry = env.POETRY_VIRTUALENVS_PATH ?? join(cache, 'virtualenvs');
  // With an environment for each of several Pythons, this file names the one in use.
  const chosen = String(readIfThere(join(poetry, 'envs.toml')) ?? '');
  const isChosen = (folder: string) => {
    const [, name, minor] = /([^\\/]+)-py([\d.]+)$/.exec(folder) ?? [];
    return chosen
      .split('[')
      .some((table) => table.includes(`${name}`) && table.includes(`minor = "${minor}"`));
  };
  const ofPoetry = named(poetry, onWindows ? root.toLowerCase() : root);
  return [
    ...ofPoetry.filter(isChosen),
    ...ofPoetry,
    ...named(env.WORKON_HOME ?? pipenv, join(root, 'Pipfile')),
  ];
}

export function pythonOutside(top: string, root: string, project: PathMap): Python {
  const { env } = process;
  const isPython = [root, top].some((folder) => PYTHON_FILES.some((name) => existsSync(join(folder, name))));
  const [implied] = isPython && !env.VIRTUAL_ENV ? impliedEnvironments(root, env) : [];
  const linked = ['.venv', 'venv'].map((name) => realPathOf(join(root, name)));
  const active = [env.VIRTUAL_ENV, env.UV_PROJECT_ENVIRONMENT, implied, ...linked];
  const pyenv = join(env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  const installed = [
    env.PYTHONUSERBASE ?? join(homedir(), '.local'),
    ...namesIn(pyenv).map((name) => join(pyenv, name)),
  ];
  const onPath = (env.PATH ?? '').split(delimiter).map(dirname);
  const python: Python = { environments: [], importedFrom: [], sites: [] };
  for (const folder of new Set([
    ...active,
    env.CONDA_PREFIX,
    ...(isPython ? [...onPath, ...installed] : []),
  ])) {
    if (!folder || !isAbsolute(folder) || isInside(top, realPathOf(folder))) continue;
    const editables = editablesIn(folder, project);
    if (editables.length > 0) python.sites.push(...sitePackagesOf(folder));
    const has = existsIn(folder);
    // The base environment of conda holds all the others.
    const canCopy = isEnvironment(has) && !has('condabin') && !isInside(realPathOf(folder), top);
    const isImplied = folder === implied;
    if (!canCopy) python.importedFrom.push(...editables);
    else if (editables.length > 0 || active.includes(folder)) {
      python.environments.push({ folder, isNeeded: isImplied || editables.length > 0, isImplied });
    }
  }
  return python;
}
