import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { parseJson, valueAt } from '../cogs/json';
import { DENIED, readIfThere, unless } from '../disk';
import { isInside, realPathOf, upFrom } from './places';

/** Where Node finds the dependencies of a package that are linked, not installed. */
function linkedBy(folder: string): string[] {
  const manifest = parseJson(String(unless(DENIED, () => readIfThere(join(folder, 'package.json')))));
  const names = ['dependencies', 'devDependencies', 'peerDependencies'].flatMap((kind) =>
    Object.keys(valueAt(manifest, kind) ?? {}),
  );
  const places = upFrom(folder).map((above) => join(above, 'node_modules'));
  return names
    .flatMap((name) => places.map((place) => join(place, name)).find((path) => existsSync(path)) ?? [])
    .map(realPathOf)
    .filter((path) => !path.split(sep).includes('node_modules'));
}

/** A package outside the top that the project imports, and that imports the project: it would get the original. */
export function dependsBack(top: string, root: string): string | undefined {
  const packages = new Set([root]);
  for (const folder of packages) {
    const linked = linkedBy(folder);
    if (!isInside(top, folder) && linked.some((path) => isInside(top, path))) return folder;
    for (const path of linked) packages.add(path);
  }
  return undefined;
}
