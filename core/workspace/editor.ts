// What an editor tells the workspace, through files, so that a run in another process hears it too.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { ABSENT, COARSE_TICK_MS, readIfThere, statIfThere, unless } from '../git/disk';
import { projectHome, stateHome } from '../home';
import { writeWhole } from '../write-whole';
import { attend, presenceName, presencesIn } from './presence';

const attended = new Map<string, () => void>();

function writeNote(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, text, { flush: false });
}

function folderOf(root: string, notes: 'saves' | 'unsaved'): string {
  return join(projectHome(root), 'editor', notes);
}

function saveFile(root: string, path: string, bytes: Uint8Array): string {
  return join(folderOf(root, 'saves'), createHash('sha256').update(`${path}\0`).update(bytes).digest('hex'));
}

/** A person saved these bytes to this file. Only a hash of them is kept. */
export function noteSave(root: string, path: string, bytes: Uint8Array): Promise<void> {
  return Promise.resolve(writeNote(saveFile(root, path, bytes), String(Date.now())));
}

/** False when nothing can have been saved since then, which spares reading files to ask `wasSaved`. */
export function mayHaveSaves(root: string, since: number): boolean {
  return (statIfThere(folderOf(root, 'saves'))?.mtimeMs ?? -Infinity) >= since - COARSE_TICK_MS;
}

export function wasSaved(root: string, path: string, bytes: Uint8Array, since: number): boolean {
  return Number(readIfThere(saveFile(root, path, bytes))?.toString()) >= Math.floor(since);
}

export function forgetSaves(root: string, before: number): void {
  const folder = folderOf(root, 'saves');
  for (const name of unless(ABSENT, () => readdirSync(folder)) ?? []) {
    const file = join(folder, name);
    if ((statIfThere(file)?.mtimeMs ?? before) < before) rmSync(file, { force: true });
  }
}

/** By absolute paths, since one file may lie in the workspaces of both a package and its repository. */
function unsavedFolder(): string {
  return join(stateHome(), 'unsaved');
}

/** All the files of a project that this process holds unsaved changes to. The note is void once the process has ended. */
export function noteUnsaved(root: string, paths: string[]): void {
  const file = join(unsavedFolder(), presenceName(basename(projectHome(root))));
  if (paths.length === 0) {
    attended.get(file)?.();
    attended.delete(file);
    return;
  }
  const real = realpathSync.native(root);
  writeNote(file, JSON.stringify(paths.map((path) => join(real, path))));
  if (!attended.has(file)) attended.set(file, attend(file));
}

/** The paths under the root to which any editor holds unsaved changes. */
export function unsavedFiles(root: string): Set<string> {
  const files = presencesIn(unsavedFolder(), { sweep: true }).flatMap(
    ({ file }) => JSON.parse(readIfThere(file)?.toString() || '[]') as string[],
  );
  const prefix = join(realpathSync.native(root), sep);
  return new Set(
    files
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length).replaceAll(sep, '/')),
  );
}
