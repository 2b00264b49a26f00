import { join, posix } from 'node:path';
import type { Change, FileInChange } from '../change/change';
import { misses, nodeVersionOf, pythonVersionOf } from '../dependencies/installed';
import { packageLock } from '../dependencies/npm';
import { readerFor } from '../dependencies/readers';
import { groupBy } from '../group-by';
import { once } from '../remember';
import type { Settings } from '../spec/settings';
import { isPeripheral } from '../testing/paths';
import { installsItself, sitesFor } from '../testing/site-packages';
import { listText } from '../text';
import { NEEDS_NO_INSTALL } from './packages';

/** The dependencies for which a manifest no longer asks as it did, each with all that it now asks. */
async function updatedIn({ text }: Change, { path, before, after }: FileInChange) {
  const read = posix.basename(path) === 'package-lock.json' ? packageLock : await readerFor(path);
  try {
    const [old = [], now = []] = [await text(before), await text(after)].map((each) => read?.(each));
    const known = new Set(old.map(({ name, wanted }) => `${name} ${wanted}`));
    const byName = groupBy(now, ({ name }) => name);
    return [...byName].filter(([name, all]) => all.some(({ wanted }) => !known.has(`${name} ${wanted}`)));
  } catch {
    return [];
  }
}

/** Why the tests say little of a change: it asks for other versions of packages than those that they ran with. */
export async function uninstalledDoubt(
  change: Change,
  { root, env }: { root: string; env: NodeJS.ProcessEnv },
  { setup, test = '' }: Settings,
): Promise<string | undefined> {
  if (setup !== undefined || installsItself(test)) return undefined;
  const sites = once(() => sitesFor(root, test, env));
  const stale = new Set<string>();
  for (const file of change.files.filter(
    ({ role, path, before, after }) => role === 'manifest' && before && after && !isPeripheral(path),
  )) {
    const isNode = /\.(?:json|yaml)$/.test(file.path);
    if (NEEDS_NO_INSTALL.test(file.path)) continue;
    for (const [name, all] of await updatedIn(change, file)) {
      const version = isNode ? nodeVersionOf(name, join(root, file.path)) : pythonVersionOf(name, sites());
      if (version && all.every(({ wanted }) => misses(version, wanted))) stale.add(`${name} ${version}`);
    }
  }
  return stale.size > 0
    ? `The tests ran with ${listText([...stale])}, which the change replaces. Install its packages, or set \`setup\`.`
    : undefined;
}
