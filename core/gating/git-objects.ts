// Reads commits and blobs with git's plumbing, in a few processes however many files are asked for.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isBinary, startOf, statIfThere } from '../disk';
import { Fault, messageOf } from '../faults';
import { CatFile } from '../git/cat-file';
import { runGit } from '../git/command';
import { IN_MEMORY_BYTES } from '../git/hash';
import { existsIn, splitPaths } from '../git/names';
import { once } from '../remember';
import { LARGEST_FILE } from '../workspace/scan/coverage';
import type { FileChange, FileVersion } from '../workspace/types';
import { LONGEST_POINTER, pointedTo } from './git-lfs';

export const SUBMODULE = '160000';
export const LINK = '120000';
const READ_AHEAD_BYTES = 256 << 20;
const LOG = ['log', '-z', '--no-show-signature', '--no-color'];
const PARTIAL =
  'This partial clone lacks files from before the change. Fetch them, as `git diff BASE > /dev/null` does, or clone without `--filter`.';

/** A file as git names it. Its hash is all zeros where git has not looked at the file on the disk. */
export interface Entry {
  mode: string;
  hash: string;
}

export interface Difference {
  path: string;
  before?: Entry;
  after?: Entry;
}

export class GitObjects {
  private readonly contents = new Map<string, Buffer>();
  private readonly sizes = new Map<string, number>();
  private readonly readers = new Map<string, () => Buffer>();
  private readonly lenders = new Map<string, GitObjects>();
  private readonly catFile: CatFile;
  /** The blobs read so far that point to an LFS object which is not here. */
  readonly unfetched = new Set<string>();
  private readonly lfsStore = once(async () => {
    const [common = '', store = 'lfs'] = await Promise.all([
      this.answer('rev-parse', '--git-common-dir'),
      this.answer('config', 'lfs.storage'),
    ]);
    return resolve(this.top, common, store, 'objects');
  });

  constructor(readonly top: string) {
    this.catFile = new CatFile(top);
  }

  git(args: string[], more: { input?: Buffer | string; env?: Record<string, string> } = {}): Promise<Buffer> {
    return runGit(args, { cwd: this.top, ...more });
  }

  /** Its first line, or undefined if git says no. */
  async answer(...args: string[]): Promise<string | undefined> {
    return (await this.git(args).catch(() => undefined))?.toString().split('\n', 1)[0];
  }

  /** The parts that `git log` prints. A list of commits goes to its input, since a command line may not hold them. */
  async rawLog(...args: (string | string[])[]): Promise<string[]> {
    const words = args.map((arg) => (Array.isArray(arg) ? '--stdin' : arg));
    const input = args.find((arg) => Array.isArray(arg))?.join('\n');
    return splitPaths(await this.git([...LOG, ...words, '--'], { input }));
  }

  /** A row of these placeholders for each commit. */
  async log(fields: string[], ...args: (string | string[])[]): Promise<string[][]> {
    return (await this.rawLog(`--format=${fields.join('%n')}`, ...args)).map((row) => row.split('\n'));
  }

  /** Runs `diff-index` or `diff-tree`. A submodule reads as a file that names its commit. */
  async differences(command: string, args: string[], env?: Record<string, string>): Promise<Difference[]> {
    const options = ['-z', '--raw', '--no-abbrev', '--no-renames', '--ignore-submodules=dirty'];
    const parts = splitPaths(await this.git([command, ...options, ...args, '--'], { env }));
    const entry = (mode = '', hash = '') => (Number(mode) === 0 ? undefined : { mode, hash });
    const differences: Difference[] = [];
    for (let at = 0; at + 1 < parts.length; at += 2) {
      const [oldMode, newMode, oldHash, newHash, status] = parts[at]?.slice(1).split(' ') ?? [];
      const path = parts[at + 1] ?? '';
      if (status === 'U') throw new Fault(`${path} has a merge conflict. Resolve it, and stage the result.`);
      differences.push({ path, before: entry(oldMode, oldHash), after: entry(newMode, newHash) });
    }
    return differences;
  }

  /** What `diff-index` says of submodules. */
  async submodules(...args: string[]): Promise<Difference[]> {
    if (!existsIn(this.top)('.gitmodules')) return [];
    return (await this.differences('diff-index', args)).filter(({ after }) => after?.mode === SUBMODULE);
  }

  /** Tells of content that git does not have yet. */
  supply(hash: string, size: number, read: () => Buffer): void {
    this.sizes.set(hash, size);
    this.readers.set(hash, read);
  }

  /** The content of these differences is a submodule's, and is read there when it is asked for. */
  async borrow(inner: GitObjects, differences: Difference[]): Promise<FileChange[]> {
    const changes = await inner.changesOf(differences);
    for (const version of changes.flatMap(({ before, after }) => [before, after].filter((one) => !!one))) {
      this.sizes.set(version.hash, version.size);
      this.lenders.set(version.hash, inner);
    }
    return changes;
  }

  isSupplied(hash: string): boolean {
    return this.readers.has(hash);
  }

  /** Where the object of an LFS pointer is, if it has been fetched. */
  async inLfs(id: string): Promise<string | undefined> {
    const file = resolve(await this.lfsStore(), id.slice(0, 2), id.slice(2, 4), id);
    return statIfThere(file) && file;
  }

  /** The text file that a blob stands for, if it is an LFS pointer and that is here. */
  private async textInLfs(hash: string, blob: Buffer, largest = Infinity) {
    const id = pointedTo(blob);
    const file = id && (await this.inLfs(id));
    if (id && !file) this.unfetched.add(hash);
    if (!file) return undefined;
    const size = statIfThere(file)?.size;
    if (!size || size > LARGEST_FILE || isBinary(startOf(file))) return undefined;
    return { size, bytes: size <= largest ? readFileSync(file) : undefined };
  }

  /** Some versions of git end at an object that they may not fetch, and others call it missing. */
  private async ask(names: string[], largest?: number) {
    const answers = await this.catFile.ask(names, largest).catch((error: unknown) => {
      throw messageOf(error).includes('promisor remote') ? new Fault(PARTIAL) : error;
    });
    for (const [at, found] of answers.entries()) {
      const text = found?.bytes && (await this.textInLfs(names[at] ?? '', found.bytes, largest));
      if (text) Object.assign(found, text);
    }
    return answers;
  }

  /** Guards read nearly every file that they are told of, so asking for its size alone would only cost time. */
  private async measure(entries: Entry[]): Promise<void> {
    // A checkout without LFS leaves the pointer itself on the disk.
    for (const { hash } of entries) {
      const bytes = (this.sizes.get(hash) ?? 0) <= LONGEST_POINTER && this.readers.get(hash)?.();
      const text = bytes && (await this.textInLfs(hash, bytes))?.bytes;
      if (text) this.supply(hash, text.length, () => text);
    }
    const unsized = entries.filter(({ mode, hash }) => mode !== SUBMODULE && !this.sizes.has(hash));
    const hashes = [...new Set(unsized.map(({ hash }) => hash))];
    const found = await this.ask(hashes, IN_MEMORY_BYTES);
    for (const [at, hash] of hashes.entries()) {
      const { size = 0, bytes } = found[at] ?? {};
      this.sizes.set(hash, size);
      if (bytes) this.contents.set(hash, bytes);
    }
  }

  private async read(names: string[]): Promise<Buffer[]> {
    return (await this.ask(names)).map((found) => {
      if (found?.bytes) return found.bytes;
      throw new Fault(PARTIAL);
    });
  }

  private versionOf({ mode, hash }: Entry): FileVersion {
    if (mode === SUBMODULE) this.contents.set(hash, Buffer.from(`Subproject commit ${hash}\n`));
    const size = this.sizes.get(hash) ?? 0;
    if (mode === SUBMODULE) return { hash, size, mode: 0o644, type: 'file', isSubmodule: true };
    return mode === LINK
      ? { hash, size, mode: 0o777, type: 'symlink' }
      : { hash, size, mode: mode === '100755' ? 0o755 : 0o644, type: 'file' };
  }

  async changesOf(differences: Difference[]): Promise<FileChange[]> {
    await this.measure(differences.flatMap(({ before, after }) => [before, after].filter((one) => !!one)));
    return differences.map(({ path, before, after }) => ({
      path,
      before: before && this.versionOf(before),
      after: after && this.versionOf(after),
      ignored: false,
    }));
  }

  async fetch(versions: { hash: string }[]): Promise<void> {
    const hashes = [...new Set(versions.map(({ hash }) => hash))];
    const wanted = hashes.filter(
      (hash) => ![this.contents, this.readers, this.lenders].some((known) => known.has(hash)),
    );
    for (const [at, bytes] of (await this.read(wanted)).entries()) this.contents.set(wanted[at] ?? '', bytes);
  }

  /** Fetches as many as fit in memory, and every LFS pointer. False if git lacks any. */
  async readAhead(entries: Entry[]): Promise<boolean> {
    const input = [...new Set(entries.map(({ hash }) => `${hash}\n`))].join('');
    const listed = String(await this.git(['cat-file', '--batch-check'], { input }).catch(() => 'missing'));
    if (listed.includes('missing')) return false;
    let room = READ_AHEAD_BYTES;
    const blobs = [...listed.matchAll(/(\w+) blob (\d+)/g)];
    const fits = (size: number) => (room -= size) > 0 || size <= LONGEST_POINTER;
    await this.fetch(blobs.flatMap(([, hash = '', size]) => (fits(Number(size)) ? { hash } : [])));
    return true;
  }

  /** The content, which is not kept. */
  async peek({ hash }: { hash: string }): Promise<Buffer> {
    return this.contents.get(hash) ?? Buffer.concat(await this.read([hash]));
  }

  async content({ hash }: { hash: string }): Promise<Buffer> {
    const lender = this.lenders.get(hash);
    if (lender) return lender.content({ hash });
    if (!this.contents.has(hash)) await this.fetch([{ hash }]);
    const bytes = this.contents.get(hash) ?? this.readers.get(hash)?.() ?? Buffer.alloc(0);
    this.contents.set(hash, bytes);
    return bytes;
  }

  async paths(commit: string): Promise<string[]> {
    return splitPaths(await this.git(['ls-tree', '-z', '-r', '--name-only', commit]));
  }
}
