// An editable install names the folder of a Python package. The copy may hold code that has the package in another.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ownNameOf, plainName } from '../dependencies/own-name';
import { namesIn, textIn } from '../disk';
import { nameOf, parentOf } from '../git/names';
import { parseJson, textAt, valueAt } from '../json';
import { isInside } from '../places';
import type { Copy } from './copy';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg'];

/** The editable packages of the copy, each with the folder that it was installed from. */
function editablesOf(copy: Copy): { name: string; folder: string }[] {
  return copy.sitePackages().flatMap((site) =>
    namesIn(site).flatMap((entry) => {
      const origin = entry.endsWith('.dist-info') && parseJson(textIn(join(site, entry, 'direct_url.json')));
      const url = textAt(origin, 'url');
      if (!valueAt(origin, 'dir_info', 'editable') || !url.startsWith('file:///')) return [];
      const folder = copy.toCopy(fileURLToPath(url));
      return isInside(copy.top, folder) ? { name: plainName(entry.replace(/-.*/, '')), folder } : [];
    }),
  );
}

/** The environment in which Python finds the editable packages where the copy has them. `files` lists the copy. */
export async function withMovedEditables(
  env: NodeJS.ProcessEnv,
  copy: Copy,
  files: () => Promise<string[]>,
): Promise<NodeJS.ProcessEnv> {
  const moved = editablesOf(copy)
    .filter(({ folder }) => !MANIFESTS.some((name) => existsSync(join(folder, name))))
    .map(({ name }) => name);
  if (moved.length === 0) return env;
  const isMoved = (path: string) =>
    MANIFESTS.includes(nameOf(path)) && moved.includes(ownNameOf(path, textIn(join(copy.top, path))));
  const folders = (await files()).filter(isMoved).map((manifest) => {
    const folder = join(copy.top, parentOf(manifest));
    return existsSync(join(folder, 'src')) ? join(folder, 'src') : folder;
  });
  return { ...env, PYTHONPATH: [env.PYTHONPATH, ...folders].filter(Boolean).join(delimiter) };
}
