// The folders that tools fill. They are nobody's work, even where nobody has told git to ignore them.
import { ancestorsOf, childOf, isWithin, nameOf } from './names';

/** Whether there is a file or folder of this name, or at this path. */
type Has = (name: string) => boolean;

const PACKAGES = 'node_modules';
const [VIRTUAL, CONDA] = ['pyvenv.cfg', 'conda-meta'];
/** A virtual environment may be made in a folder that holds source too. */
const VIRTUAL_PARTS = [VIRTUAL, ...'bin lib lib64 include share etc Scripts Lib Include'.split(' ')];

export function isEnvironment(has: Has): boolean {
  return has(VIRTUAL) || has(CONDA);
}

/** Installed packages, an environment, a build or a cache. */
export function isToolFolder(name: string, has: Has): boolean {
  return (
    [PACKAGES, '__pycache__', '.tox'].includes(name) ||
    isEnvironment(has) ||
    ['CMakeCache.txt', 'CACHEDIR.TAG'].some(has)
  );
}

/** Those of these paths that lie in a `node_modules` or a Python environment in which git tracks nothing. */
export function installedPaths(
  paths: string[],
  has: Has,
  holdsTracked: (folder: string) => boolean,
): Set<string> {
  const installed = new Set<string>();
  for (const folder of [...new Set(paths.flatMap(ancestorsOf))].sort()) {
    if (isWithin(folder, installed)) continue;
    const isWhole = nameOf(folder) === PACKAGES || has(childOf(folder, CONDA));
    if (!(isWhole || has(childOf(folder, VIRTUAL))) || holdsTracked(folder)) continue;
    if (isWhole) installed.add(folder);
    else for (const part of VIRTUAL_PARTS) installed.add(childOf(folder, part));
  }
  return new Set(installed.size > 0 ? paths.filter((path) => isWithin(path, installed)) : []);
}
