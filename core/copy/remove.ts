import { chmodSync, rmdirSync, unlinkSync } from 'node:fs';
import { ABSENT, statIfThere, unless } from '../git/disk';
import { childOf, onDisk, readFolder } from '../git/names';

/** Removes what is at a path, read-only folders included. It follows no link, at the path or under it. */
export function removeAt(top: string, path: string): void {
  const location = onDisk(top, path);
  const stats = statIfThere(location);
  if (!stats) return;
  if (!stats.isDirectory()) return unless(ABSENT, () => unlinkSync(location));
  if ((stats.mode & 0o700) !== 0o700) chmodSync(location, 0o700);
  for (const { name } of unless(ABSENT, () => readFolder(top, path)) ?? [])
    removeAt(top, childOf(path, name));
  unless(ABSENT, () => rmdirSync(location));
}

/** Leaves only the named entries in a folder. */
export function keepOnly(folder: string, names: Iterable<string | undefined>): void {
  const kept = new Set(names);
  for (const { name } of unless(ABSENT, () => readFolder(folder, '')) ?? []) {
    if (!kept.has(name)) removeAt(folder, name);
  }
}
