import * as fs from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { projectHome } from '../home';
import { type Places, hooksIn, isFolder, namesIn, placesOf } from './git-places';

type Entry = { link: string } | { bytes: Buffer; mode: number } | { folder: true };
type Entries = Map<string, Entry>;

function readEntry(path: string): Entry | undefined {
  if (!isFolder(dirname(path))) return undefined;
  const stat = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stat?.isSymbolicLink()) return { link: fs.readlinkSync(path) };
  if (stat?.isDirectory()) return { folder: true };
  return stat?.isFile() ? { bytes: fs.readFileSync(path), mode: stat.mode & 0o777 } : undefined;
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
  return isConfig ? entry.bytes.toString('latin1').replace(BRANCH_SECTION, '') : entry;
}

function putBack(path: string, entry: Entry | undefined): void {
  const present = readEntry(path);
  if (present && !(entry && 'bytes' in entry && 'bytes' in present)) fs.rmSync(path, { recursive: true });
  if (!entry) return;
  fs.mkdirSync('folder' in entry ? path : dirname(path), { recursive: true });
  if ('link' in entry) fs.symlinkSync(entry.link, path);
  if ('bytes' in entry) writeFileAtomic.sync(path, entry.bytes, { mode: entry.mode });
}

function keepDisplaced(root: string, paths: string[], entries: Entries): void {
  const parent = join(projectHome(root), 'displaced');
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

/**
 * Notes git's hooks and config, which checkpoints do not hold. The returned function puts them back as they were
 * and names the files that had changed; their displaced bytes are kept under `displaced/` in the state folder.
 */
export async function watchGitSetup(root: string): Promise<() => Promise<string[]>> {
  const places = await placesOf(root);
  if (!places) return () => Promise.resolve([]);
  const before = readAll(places);
  return () => {
    const now = readAll(places);
    const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
      (path) => !isDeepStrictEqual(essence(path, before.get(path)), essence(path, now.get(path))),
    );
    if (changed.length > 0) keepDisplaced(root, changed, now);
    for (const path of changed) putBack(path, before.get(path));
    return Promise.resolve(changed.map((path) => nameOf(root, path)));
  };
}
