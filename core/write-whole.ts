import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { succeeds } from './disk';

/**
 * Replaces a file entirely or not at all. `write-file-atomic` will not do: it takes a short write on a full disk
 * for success, and puts the cut-off file in place.
 */
export function writeWhole(
  file: string,
  data: string | Uint8Array,
  { mode = 0o600, flush = true } = {},
): void {
  placeWhole(join(dirname(file), `.${randomUUID()}`), (draft) => {
    writeFileSync(draft, data, { mode, flush });
    // The umask may have taken bits away.
    chmodSync(draft, mode);
    return file;
  });
}

/** For state that a power cut may lose. Its folder is made, as a private one. */
export function writeJson(file: string, value: unknown): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, JSON.stringify(value), { flush: false });
}

/** Lets `fill` make a file at an unused path, and moves it to the path that `fill` returns, in a private folder if need be. */
export function placeWhole(draft: string, fill: (draft: string) => string): void {
  try {
    const file = fill(draft);
    if (succeeds(['ENOENT'], () => renameSync(draft, file))) return;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
