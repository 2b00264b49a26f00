import { chmodSync, constants, copyFileSync, statSync, writeFileSync, type PathLike } from 'node:fs';
import { Fault } from '../../faults';
import { readIfThere, statIfThere, withOpen } from '../../disk';
import type { Algorithm } from '../../git/repository';
import type { FileVersion } from '../types';
import type { StoreFolder } from './folder';
import { IN_MEMORY_BYTES, algorithmOf, hashOf, hashOfFile } from '../../git/hash';
import { Objects } from './objects';

export function blobName(hash: string): string {
  return `blobs/${hash.slice(0, 2)}/${hash.slice(2)}`;
}

/** Content by hash, as plain files. What a base holds as git objects is fetched into one when it is needed. */
export class Blobs {
  /** Bytes added since the store last asked. */
  written = 0;

  constructor(
    private readonly folder: StoreFolder,
    readonly algorithm: Algorithm,
  ) {}

  has(hash: string): boolean {
    return statIfThere(this.folder.path(blobName(hash))) !== undefined;
  }

  put(bytes: Uint8Array, algorithm = this.algorithm): string {
    const hash = hashOf(bytes, algorithm);
    if (statIfThere(this.folder.path(blobName(hash)))?.size !== bytes.length) {
      this.folder.write(blobName(hash), bytes);
      this.written += Math.max(bytes.length, 4096);
    }
    return hash;
  }

  /** Hashes the copy, not the original, which may be changing. */
  putFile(source: PathLike): { hash: string; size: number } {
    const stored = { hash: '', size: 0 };
    this.folder.place((draft) => {
      copyFileSync(source, draft, constants.COPYFILE_FICLONE);
      chmodSync(draft, 0o600);
      stored.size = statSync(draft).size;
      stored.hash = withOpen(draft, 'r', (file) => hashOfFile(file, this.algorithm));
      return blobName(stored.hash);
    });
    this.written += stored.size;
    return stored;
  }

  /** Fetches those that are not here yet from the bases, or from one of git's object folders. */
  async fetch(hashes: Iterable<string>, source?: string): Promise<void> {
    const missing = [...new Set(hashes)].filter((hash) => !this.has(hash));
    if (missing[0] === undefined) return;
    const algorithm = algorithmOf(missing[0]);
    const bases = this.folder.names('bases').map((base) => this.folder.path('bases', base, 'objects'));
    const sources = source ? [source] : bases.filter(statIfThere);
    await new Objects(this.folder, algorithm).read(sources, missing, (bytes) => this.put(bytes, algorithm));
  }

  read(hash: string): Buffer {
    const bytes = readIfThere(this.folder.path(blobName(hash)));
    if (!bytes || hashOf(bytes, algorithmOf(hash)) !== hash) throw this.damaged(hash);
    return bytes;
  }

  /** Makes a new private file with the version's bytes. */
  copyTo({ hash, size }: FileVersion, target: PathLike): void {
    if (size <= IN_MEMORY_BYTES) return writeFileSync(target, this.read(hash), { flag: 'wx', mode: 0o600 });
    if (!this.has(hash)) throw this.damaged(hash);
    copyFileSync(
      this.folder.path(blobName(hash)),
      target,
      constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE,
    );
    if (withOpen(target, 'r', (file) => hashOfFile(file, this.algorithm)) !== hash) throw this.damaged(hash);
  }

  private damaged(hash: string): Fault {
    return new Fault(
      `The checkpoint store is damaged: ${this.folder.path(blobName(hash))} is missing or altered.`,
    );
  }
}
