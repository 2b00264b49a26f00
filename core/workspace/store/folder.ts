import { randomBytes } from 'node:crypto';
import { closeSync, fsync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ABSENT, unless, readJson } from '../../disk';
import { placeWhole } from '../../write-whole';

const OPEN_AT_ONCE = 64;

export function randomName(): string {
  return randomBytes(4).toString('hex');
}

/**
 * The store's folder, private to the user. A file appears in it whole or not at all. Drafts lie in one place, so
 * that what a killed process left is cheap to find.
 */
export class StoreFolder {
  private readonly token = randomName();
  private drafts = 0;

  constructor(private readonly top: string) {}

  path(...names: string[]): string {
    return join(this.top, ...names);
  }

  names(...names: string[]): string[] {
    return unless(ABSENT, () => readdirSync(this.path(...names))) ?? [];
  }

  /** Runs `work` with an unused path, and then removes whatever is there. */
  async withDraft<T>(work: (draft: string) => Promise<T>): Promise<T> {
    const draft = this.draft();
    try {
      return await work(draft);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  /** Lets `fill` write a draft, and moves that to the name that `fill` returns. */
  place(fill: (draft: string) => string): void {
    placeWhole(this.draft(), (draft) => this.path(fill(draft)));
  }

  write(name: string, data: Uint8Array | string): void {
    this.place((draft) => {
      writeFileSync(draft, data, { mode: 0o600 });
      return name;
    });
  }

  readJson<T>(name: string): T | undefined {
    return readJson<T>(this.path(name));
  }

  remove(...names: string[]): void {
    rmSync(this.path(...names), { recursive: true, force: true });
  }

  /** Gets files onto the disk, all at once. It is a precaution: a file that cannot be flushed is no failure. */
  async flush(names: string[]): Promise<void> {
    const flushOne = async (name: string) => {
      const file = openSync(this.path(name), 'r+');
      await promisify(fsync)(file).finally(() => closeSync(file));
    };
    for (let at = 0; at < names.length; at += OPEN_AT_ONCE)
      await Promise.allSettled(names.slice(at, at + OPEN_AT_ONCE).map(flushOne));
  }

  /** Call it on taking the lock. */
  clearDrafts(): void {
    mkdirSync(this.path('drafts'), { recursive: true, mode: 0o700 });
    for (const name of this.names('drafts')) this.remove('drafts', name);
  }

  private draft(): string {
    return this.path('drafts', `${this.token}-${this.drafts++}`);
  }
}
