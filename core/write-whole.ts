import { randomUUID } from 'node:crypto';
import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';

/**
 * Replaces a file entirely or not at all. `write-file-atomic` will not do: it takes a short write on a full disk
 * for success, and puts the cut-off file in place.
 */
export function writeWhole(
  file: string,
  data: string | Uint8Array,
  { mode = 0o600, flush = true } = {},
): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, data, { mode, flush });
    // The umask may have taken bits away.
    chmodSync(draft, mode);
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
