import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isTestFile } from './paths';
import type { Failure } from './types';

/** A test to run: a failure of an earlier run, a file, or a test as its runner names it. */
export type Wanted = string | Failure;

/** A wanted test's file and name. With no `name` it is the whole file. */
export interface Target {
  file?: string;
  name?: string;
  /** The text of the file. */
  source(): string;
}

const LARGEST_SOURCE = 2_000_000;
const IN_FILE = /^(?:\|.+?\| +)?(.+?\.\w+)(?:::| [>›] )(.+)$/s;

/** Empty for anything but a readable file of a source's size: the path may come from test output. */
export function textOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

export function targetOf(wanted: Wanted, folder: string): Target {
  const text = typeof wanted === 'string' ? wanted : wanted.test;
  const isThere = (path: string) =>
    !path.includes('\0') && path.length < 255 && existsSync(resolve(folder, path));
  const read = (path?: string) => (path ? textOf(resolve(folder, path)) : '');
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
