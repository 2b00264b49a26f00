import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, sep } from 'node:path';
import { ifReachable } from './disk';

/** Whether a normalised relative path leads out of the folder where it starts. */
export function leaves(path: string): boolean {
  return path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path);
}

/** A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  return !leaves(relative(folder, path));
}

/** The way from a folder to a path, with forward slashes. */
export function wayFrom(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

/** The same for a path that a person or a tool wrote: a full one or one from the root, with either kind of slash. */
export function writtenFrom(root: string, path: string): string {
  return posix.normalize((isAbsolute(path) ? relative(root, path) : path).replaceAll('\\', '/'));
}

/** Equal for names that macOS and Windows take for one: they differ only in case or in Unicode form. */
export function folded(path: string): string {
  return path.normalize().toLowerCase();
}

/** The real path, as far as it exists. */
export function realPathOf(path: string): string {
  const real = ifReachable(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path)));
}

/** The folder and all above it, innermost first. */
export function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** Follows links. */
export function reachedAt(path: string) {
  return ifReachable(() => statSync(path));
}
