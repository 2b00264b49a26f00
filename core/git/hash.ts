// Content is named as git names a blob, so that a hash from the index and one of raw bytes can be compared.
import { createHash } from 'node:crypto';
import { fstatSync, readSync } from 'node:fs';
import type { Algorithm } from './repository';

/** Larger files are copied and hashed piece by piece. */
export const IN_MEMORY_BYTES = 4 << 20;

export function hashOf(bytes: Uint8Array, algorithm: Algorithm): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

export function hashOfFile(file: number, algorithm: Algorithm): string {
  const { size } = fstatSync(file);
  const hash = createHash(algorithm).update(`blob ${size}\0`);
  const piece = Buffer.allocUnsafe(Math.min(size + 1, IN_MEMORY_BYTES));
  for (let at = 0, read; (read = readSync(file, piece, 0, piece.length, at)) > 0; at += read) {
    hash.update(piece.subarray(0, read));
  }
  return hash.digest('hex');
}

export function algorithmOf(hash: string): Algorithm {
  return hash.length === 40 ? 'sha1' : 'sha256';
}
