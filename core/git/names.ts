// File names are bytes, and not always UTF-8. In a name that is not, each byte past ASCII is held as a lone
// surrogate (U+DC80 to U+DCFF), so that every name is a string, survives JSON, and turns back into its bytes.
import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, type Dirent } from 'node:fs';
import { ifReachable } from '../disk';

const ESCAPED = /[\udc80-\udcff]/u;
const PAST_ASCII = /[\u0080-\uffff]/;

export function decodePath(bytes: Buffer, start = 0, end = bytes.length): string {
  const text = bytes.toString('utf8', start, end);
  if (!text.includes('\ufffd')) return text;
  return bytes.toString('latin1', start, end).split('/').map(decodeName).join('/');
}

function decodeName(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return latin1.replace(/[\u0080-\u00ff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

export function encodePath(path: string): Buffer {
  if (!ESCAPED.test(path)) return Buffer.from(path);
  const bytesOf = (letter: string) =>
    ESCAPED.test(letter) ? Buffer.of(letter.charCodeAt(0) - 0xdc00) : Buffer.from(letter);
  return Buffer.concat(Array.from(path, bytesOf));
}

/** A string that compares as the path's bytes do, which is git's order. */
export function sortKey(path: string): string {
  return PAST_ASCII.test(path) ? encodePath(path).toString('latin1') : path;
}

/** What to hand to `node:fs` for a path under `root`. */
export function onDisk(root: string, path: string): string | Buffer {
  const full = path ? `${root}/${path}` : root;
  return ESCAPED.test(path) ? encodePath(full) : full;
}

/** Tells whether something is at a path from this folder. */
export function existsIn(root: string, folder = ''): (path: string) => boolean {
  return (path) => existsSync(onDisk(root, childOf(folder, path)));
}

export function readFolder(root: string, folder: string): Dirent[] {
  const location = onDisk(root, folder);
  const entries = readdirSync(location, { withFileTypes: true });
  if (!entries.some(({ name }) => name.includes('\ufffd'))) return entries;
  return readdirSync(location, { withFileTypes: true, encoding: 'latin1' }).map((entry) =>
    Object.assign(entry, { name: decodeName(entry.name) }),
  );
}

/** None for a folder that is out of reach. */
export function entriesIn(root: string, folder: string): Dirent[] {
  return ifReachable(() => readFolder(root, folder)) ?? [];
}

/** The root's own path is the empty string. */
export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The folders that lead to a path, outermost first, without the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors = [];
  for (let at = path.indexOf('/'); at !== -1; at = path.indexOf('/', at + 1))
    ancestors.push(path.slice(0, at));
  return ancestors;
}

/** Whether the path, or a folder that leads to it, is among `paths`. */
export function isWithin(path: string, paths: { has(path: string): boolean }): boolean {
  return paths.has(path) || paths.has('') || ancestorsOf(path).some((folder) => paths.has(folder));
}

/** The parts of git's NUL-separated output. */
export function splitPaths(output: Buffer): string[] {
  const paths = [];
  for (let at = 0, end; (end = output.indexOf(0, at)) !== -1; at = end + 1)
    paths.push(decodePath(output, at, end));
  return paths;
}
