// Keeps caches from deciding a result. Only what was built from the touched files goes, so nothing else is rebuilt.
import { readdirSync, realpathSync, rmSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { statIfThere } from '../disk';

const JVM_SOURCE = /^(.*?)src\/(main|test)\/(java|kotlin|scala|groovy|resources)\/(.+)$/;
/** Sources whose build tools go by modification times. */
const BUILT_BY_TIME = /\.(?:rs|java|kt|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|swift)$/;
const APPLE_PYTHON_CACHE = 'Library/Caches/com.apple.python';

/** Python trusts bytecode whose source has the same size and was written in the same second. */
export function dropBytecode(root: string, touched: string[], env: NodeJS.ProcessEnv): void {
  const prefix =
    env.PYTHONPYCACHEPREFIX || (process.platform === 'darwin' && join(homedir(), APPLE_PYTHON_CACHE));
  for (const path of touched.filter((file) => file.endsWith('.py'))) {
    const { dir, name, root: drive } = parse(join(realpathSync.native(root), path));
    const isStale = (file: string) => file.startsWith(`${name}.`) && file.endsWith('.pyc');
    removeFrom(join(dir, '__pycache__'), isStale);
    if (prefix) removeFrom(resolve(root, prefix, dir.slice(drive.length)), isStale);
  }
}

/** cargo, make and Maven trust output that is newer than its source, and Maven keeps that of deleted sources. */
export function dropStaleBuilds(root: string, touched: string[]): void {
  for (const path of touched) {
    if (BUILT_BY_TIME.test(path)) markAsNew(join(root, path));
    const [, module = '', scope, language, file] = JVM_SOURCE.exec(path) ?? [];
    if (!file) continue;
    const built = join(root, module, 'target', scope === 'main' ? 'classes' : 'test-classes', file);
    const { name } = parse(file);
    const isClassOf = (each: string) => [name, `${name}Kt`].includes(each.replace(/(?:\$.*)?\.class$/, ''));
    removeFrom(dirname(built), language === 'resources' ? (each) => each === basename(file) : isClassOf);
  }
}

function removeFrom(folder: string, isStale: (name: string) => boolean): void {
  if (!statIfThere(folder)?.isDirectory()) return;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile() && isStale(entry.name)) rmSync(join(folder, entry.name), { force: true });
  }
}

/** A file put in place with an old time, as by `cp -p` or `mv`, gets the present time. */
function markAsNew(path: string): void {
  const stats = statIfThere(path);
  if (stats?.isFile() && stats.ctimeMs - stats.mtimeMs > 50) utimesSync(path, stats.atime, new Date());
}
