import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isTestFile } from './paths';
import type { Failure } from './types';

/** A test to run: a failure of an earlier run, a file, or a test as its runner names it. */
export type Wanted = string | Failure;

/** The same, taken apart. With no `name` it is the whole file. */
export interface Target {
  file?: string;
  name?: string;
  /** The text of the file. */
  source(): string;
}

const IN_FILE = /^(?:\|.+?\| +)?(.+?\.\w+)(?:::| [>›] )(.+)$/s;

export function targetOf(wanted: Wanted, folder: string): Target {
  const text = typeof wanted === 'string' ? wanted : wanted.test;
  const isThere = (path: string) =>
    !path.includes('\0') && path.length < 255 && existsSync(resolve(folder, path));
  const read = (path?: string) =>
    path && statSync(resolve(folder, path)).isFile() ? readFileSync(resolve(folder, path), 'utf8') : '';
  const target = (file?: string, name?: string) => ({ file, name, source: () => read(file) });
  if (/[./\\]/.test(text) && isThere(text)) return target(text);
  const [, head = '', name] = IN_FILE.exec(text) ?? [];
  // Jest and Vitest put a project's name before the file.
  const file = [head, head.replace(/^\S+ +/, '')].find((path) => path && isThere(path));
  if (file) return target(file, name);
  const title = text.split(' > ').at(-1) ?? text;
  const places = typeof wanted === 'string' ? [] : wanted.locations.map((place) => place.file);
  return target(
    places.findLast((path) => isTestFile(path) && isThere(path) && read(path).includes(title)),
    text,
  );
}
