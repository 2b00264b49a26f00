import * as fs from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { projectHome } from '../home';
import { writeWhole } from '../write-whole';
import { type Places, hooksIn, isFolder, namesIn, placesOf } from './git-places';

/** `bytes` holds a byte a character, so that an entry can be stored as JSON. */
type Entry = { link: string } | { bytes: string; mode: number } | { folder: true };
type Entries = Map<string, Entry>;

/** Git's hooks and config at one moment, which checkpoints do not hold. Plain JSON data. */
export interface GitSetup {
  places: Places;
  entries: [string, Entry][];
}

function readEntry(path: string): Entry | undefined {
  if (!isFolder(dirname(path))) return undefined;
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stat?.isSymbolicLink()) return { link: fs.readlinkSync(path) };
  if (stat?.isDirectory()) return { folder: true };
  return stat?.isFile() ? { bytes: fs.readFileSync(path, 'latin1'), mode: stat.mode & 0o777 } : undefined;
}

/** Folders come before what is in them. */
function readAll({ files, hookFolders, chosenHooks }: Places): Entries {
  const entries: Entries = new Map();
  const add = (path: string): Entry | undefined => {
    const entry = readEntry(path);
    if (entry) entries.set(path, entry);
    return entry;
  };
  const addAll = (path: string): void => {
    const entry = add(path);
    if (entry && 'folder' in entry) for (const name of namesIn(path)) addAll(join(path, name));
  };
  [...files, ...hooksIn(chosenHooks)].forEach(add);
  hookFolders.forEach(addAll);
  return entries;
}

/** Editors and `git push -u` note things under `[branch …]` at any moment, and none of it runs a command. */
const BRANCH_SECTION = /^\[branch "[^"\]\\\n]*"\]\r?\n(?:\t[\w-]+ = [^\\\r\n]*\r?\n)*(?=\[|(?![^]))/gm;

function essence(path: string, entry: Entry | undefined): unknown {
  const isConfig = entry && 'bytes' in entry && path.endsWith('config');
  return isConfig ? entry.bytes.replace(BRANCH_SECTION, '') : entry;
}

function putBack(path: string, entry: Entry | undefined): void {
  const present = readEntry(path);
  if (present && !(entry && 'bytes' in entry && 'bytes' in present)) fs.rmSync(path, { recursive: true });
  if (!entry) return;
  fs.mkdirSync('folder' in entry ? path : dirname(path), { recursive: true });
  if ('link' in entry) fs.symlinkSync(entry.link, path);
  if ('bytes' in entry) writeWhole(path, Buffer.from(entry.bytes, 'latin1'), { mode: entry.mode });
}

export function displacedFolder(root: string): string {
  return join(projectHome(root), 'displaced');
}

function keepDisplaced(root: string, paths: string[], entries: Entries): void {
  const parent = displacedFolder(root);
  fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
  const folder = fs.mkdtempSync(join(parent, `${new Date().toISOString().replaceAll(':', '')}-`));
  for (const path of paths) {
    const entry = entries.get(path);
    const copy = join(folder, nameOf(root, path).replaceAll(':', ''));
    if (!entry || fs.lstatSync(copy, { throwIfNoEntry: false })) continue;
    fs.cpSync(path, copy, { recursive: true, verbatimSymlinks: true });
  }
}

function nameOf(root: string, path: string): string {
  const inside = relative(root, path);
  return (inside.startsWith('..') || isAbsolute(inside) ? path : inside).replaceAll('\\', '/');
}

/** Nothing, outside a repository. */
export async function noteGitSetup(root: string): Promise<GitSetup | undefined> {
  const places = await placesOf(root);
  return places && { places, entries: [...readAll(places)] };
}

/** Puts hooks and config back as noted, and names those that had changed. Their bytes go to `displacedFolder`. */
export function restoreGitSetup(root: string, noted: GitSetup | undefined): string[] {
  if (!noted) return [];
  const before = new Map(noted.entries);
  const now = readAll(noted.places);
  const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
    (path) => !isDeepStrictEqual(essence(path, before.get(path)), essence(path, now.get(path))),
  );
  if (changed.length > 0) keepDisplaced(root, changed, now);
  for (const path of changed) putBack(path, before.get(path));
  return changed.map((path) => nameOf(root, path));
}
