import {
  closeSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  type PathLike,
  type Stats,
} from 'node:fs';
import { codeOf } from './faults';
import { parseJson } from './json';

/** Nothing of the kind asked for is at the path. */
export const ABSENT = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP'];
/** Something is there, but this user may not have it, or another program holds it. */
export const DENIED = ['EACCES', 'EPERM', 'EBUSY', 'ENAMETOOLONG'];

export function failedWith(error: unknown, codes: string[]): boolean {
  return codes.includes(codeOf(error) ?? '');
}

/** The call's result, or undefined if it fails with one of these codes. */
export function unless<T>(codes: string[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (failedWith(error, codes)) return undefined;
    throw error;
  }
}

/** False if the call fails with one of these codes. */
export function succeeds(codes: string[], call: () => unknown): boolean {
  return unless(codes, () => (call(), true)) ?? false;
}

const OUT_OF_REACH = [...ABSENT, ...DENIED];

export function ifReachable<T>(call: () => T): T | undefined {
  return unless(OUT_OF_REACH, call);
}

export const QUIETLY = { throwIfNoEntry: false };

export function statIfThere(path: PathLike): Stats | undefined {
  return unless(ABSENT, () => lstatSync(path, QUIETLY));
}

export function statIfReachable(path: PathLike): Stats | undefined {
  return ifReachable(() => lstatSync(path, QUIETLY));
}

export function isFileOrLink(entry: Pick<Stats, 'isFile' | 'isSymbolicLink'> | undefined): boolean {
  return entry !== undefined && (entry.isFile() || entry.isSymbolicLink());
}

/** Empty for a file that is out of reach. */
export function textIn(path: PathLike): string {
  return ifReachable(() => readFileSync(path, 'utf8')) ?? '';
}

export function readIfThere(path: PathLike): Buffer | undefined {
  return unless(ABSENT, () => readFileSync(path));
}

/** Undefined for a file that is missing, or that a power cut left unreadable. */
export function readJson<T>(path: PathLike): T | undefined {
  const text = readIfThere(path)?.toString();
  return text ? (parseJson(text) as T | undefined) : undefined;
}

export function namesIn(folder: string): string[] {
  return ifReachable(() => readdirSync(folder)) ?? [];
}

/** Differs after any change to a file, or to a folder's list of names: no program can set the change time back. */
export function signatureOf(stats: Stats): string {
  return `${stats.ctimeMs} ${stats.mtimeMs} ${stats.size} ${stats.ino} ${stats.mode}`;
}

/** Past this age, a further edit lands in another second, even on a file system that counts in twos. */
export const COARSE_TICK_MS = 2100;
export const FINE_TICK_MS = 25;

/** A file that changed within the clock's last tick could change again and keep its signature. */
export function isSettled(stats: Pick<Stats, 'ctimeMs' | 'mtimeMs'>, now: number): boolean {
  return isPast(stats.ctimeMs, now) && isPast(stats.mtimeMs, now);
}

function isPast(time: number, now: number): boolean {
  return time < now - (time % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS);
}

export function withOpen<T>(path: PathLike, flags: string | number, work: (file: number) => T): T {
  const file = openSync(path, flags, 0o600);
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

/** Git tells text from binary by this much of a file. */
const START_BYTES = 8000;

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, START_BYTES).includes(0);
}

export function startOf(path: PathLike): Buffer {
  const bytes = Buffer.alloc(START_BYTES);
  const length = withOpen(path, 'r', (file) => readSync(file, bytes));
  return bytes.subarray(0, length);
}
