// A link out of the project leads to a copy of its target, so that no write through it reaches the real thing.
import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isCode } from '../change/role';
import { ifReachable, namesIn, startOf } from '../disk';
import { codeOf } from '../faults';
import { isToolFolder } from '../git/installed';
import { existsIn } from '../git/names';
import { nearestTop } from '../git/repository';
import { isInside, reachedAt, realPathOf, upFrom, wayFrom } from '../places';

/** The first bytes of ELF, Mach-O and Windows programs. */
const COMPILED = /^(7f454c46|c[ef]faedfe|cafebab[ef]|4d5a)/;
const SHEBANG = '2321';
const SYSTEM_PROGRAMS = /^(\/usr(\/local)?)?(\/s?bin)?$/;
/** These hold all sorts of things, even where one is a repository. Both patterns start at the home folder. */
const GENERAL = /^(\.[^/]+|\.local\/[^/]+|Desktop|Documents|Downloads|Dropbox|OneDrive[^/]*)$/;
/** The home folder's own entries, and all that lies where programs keep their settings and logins. */
const PERSONAL = /^([^/]+$|\.|(Library|AppData|snap)\/)/;
const SOFTWARE_MARKS = ['.git', 'package.json', 'pyproject.toml', '__init__.py'];
const MOST_CHECKED = 100_000;

/** Whether a link may still lead to this real path: a device, a socket, or what the user cannot change. */
export function staysLinked(target: string): boolean {
  const stats = reachedAt(target);
  if (!stats) return false;
  const holdsData = stats.isFile() || stats.isDirectory();
  return !holdsData || isReadOnly(target);
}

export function isCompiledProgram(path: string): boolean {
  return COMPILED.test(programStartOf(path));
}

/** The first bytes of a file that can be run, in hex. Some file systems mark every file as one. */
function programStartOf(path: string): string {
  const stats = reachedAt(path);
  if (!stats?.isFile() || !(stats.mode & 0o111)) return '';
  return ifReachable(() => startOf(path).toString('hex', 0, 4)) ?? '';
}

/** Whether the user can change nothing at or under a path. An owner can, by first changing the mode. */
function isReadOnly(target: string): boolean {
  const paths = new Set([target]);
  for (const path of paths) {
    try {
      accessSync(path, constants.W_OK);
      return false;
    } catch (error) {
      if (codeOf(error) === 'EROFS') continue;
    }
    const stats = reachedAt(path);
    if (paths.size > MOST_CHECKED || (stats && stats.uid === process.getuid?.())) return false;
    for (const name of stats?.isDirectory() ? namesIn(path) : []) paths.add(realPathOf(join(path, name)));
  }
  return true;
}

/** Whether a folder in the home folder may hold more than one piece of software. */
function isPersonal(folder: string): boolean {
  const home = realPathOf(homedir());
  const way = isInside(home, folder) ? wayFrom(home, folder) : '';
  const has = existsIn(folder);
  const isSoftware = () =>
    SOFTWARE_MARKS.some(has) ||
    (has('bin') && ['lib', 'libexec'].some(has)) ||
    isToolFolder(basename(folder), has);
  return GENERAL.test(way) || (PERSONAL.test(way) && !isSoftware());
}

/** The folders in which code at this real path may look for what it needs, the best first. */
export function foldersAround(target: string): string[] {
  const stats = reachedAt(target);
  if (!stats) return [];
  const folder = stats.isDirectory() ? target : dirname(target);
  const isScript = programStartOf(target).startsWith(SHEBANG);
  const isPackage = stats.isDirectory() && existsSync(join(target, 'package.json'));
  const packages = upFrom(folder).findLast((each) => basename(each) === 'node_modules');
  const installation = isScript && basename(folder) === 'bin' ? dirname(folder) : undefined;
  const own = isScript || isPackage || isCode(basename(target)) ? [nearestTop(folder), folder] : [];
  return [packages, installation, ...own].flatMap((each) =>
    each && !SYSTEM_PROGRAMS.test(each) && !isPersonal(each) ? each : [],
  );
}
