import { lstatSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../faults';

const JVM_SOURCE = /^(.*?)src\/(main|test)\/(java|kotlin|scala|groovy|resources)\/(.+)$/;
/** Sources whose build tools go by modification times. */
const BUILT_BY_TIME = /\.(?:rs|java|kt|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|swift)$/;

/**
 * Keeps caches from deciding a result. Python trusts bytecode whose source has the same size and second; cargo,
 * make and Maven trust output that is newer than its source; Maven keeps the classes of deleted sources.
 * Only what was built from the touched files goes, so nothing else is rebuilt.
 */
export function dropStaleCaches(root: string, touched: string[]): void {
  for (const path of touched) {
    try {
      dropCachesOf(root, path);
    } catch (error) {
      // An attempt may have put a file where one of this path's folders was.
      if (codeOf(error) !== 'ENOTDIR') throw error;
    }
  }
}

function dropCachesOf(root: string, path: string): void {
  if (path.endsWith('.py')) dropBytecode(join(root, path));
  const [, module = '', scope, language, file] = JVM_SOURCE.exec(path) ?? [];
  if (file) {
    const built = join(root, module, 'target', scope === 'main' ? 'classes' : 'test-classes', file);
    if (language === 'resources') removeBeside(built, (name) => name === basename(built));
    else dropClasses(built);
  }
  if (BUILT_BY_TIME.test(path)) markAsNew(join(root, path));
}

function dropBytecode(source: string): void {
  const stem = basename(source, '.py');
  removeBeside(
    join(dirname(source), '__pycache__', stem),
    (name) => name.startsWith(`${stem}.`) && name.endsWith('.pyc'),
  );
}

function dropClasses(built: string): void {
  const stem = basename(built).replace(/\.\w+$/, '');
  removeBeside(
    built,
    (name) => name.endsWith('.class') && [stem, `${stem}Kt`].includes(name.split(/[$.]/, 1)[0] ?? ''),
  );
}

function removeBeside(path: string, isStale: (name: string) => boolean): void {
  const folder = dirname(path);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile() && isStale(entry.name)) rmSync(join(folder, entry.name), { force: true });
  }
}

/** A file put in place with an old time, as by `cp -p` or `mv`, gets the time at which that was done. */
function markAsNew(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.ctimeMs - stats.mtimeMs > 50) utimesSync(path, stats.atime, new Date());
}
