// Reads commits and blobs with git's plumbing, in a few calls however many files are asked for.
import { Fault } from '../faults';
import { runGit } from '../git/command';
import { childOf, nameOf, parentOf, splitPaths } from '../git/names';
import type { FileChange, FileVersion } from '../workspace/types';

export const SUBMODULE = '160000';
const LINK = '120000';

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
  private readonly trees = new Map<string, Promise<Map<string, Entry>>>();

  constructor(readonly top: string) {}

  git(args: string[], more: { input?: Buffer | string; env?: Record<string, string> } = {}): Promise<Buffer> {
    return runGit(args, { cwd: this.top, ...more });
  }

  /** Its first line, or undefined if git says no. */
  async answer(...args: string[]): Promise<string | undefined> {
    return (await this.git(args).catch(() => undefined))?.toString().split('\n', 1)[0];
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

  /** Tells of content that git does not have yet. */
  supply(hash: string, size: number, read: () => Buffer): void {
    this.sizes.set(hash, size);
    this.readers.set(hash, read);
  }

  isSupplied(hash: string): boolean {
    return this.readers.has(hash);
  }

  private async batch(mode: '--batch' | '--batch-check', hashes: string[]): Promise<void> {
    if (hashes.length === 0) return;
    const wanted = [...new Set(hashes)];
    const output = await this.git(['cat-file', mode], { input: `${wanted.join('\n')}\n` });
    let at = 0;
    for (const hash of wanted) {
      const end = output.indexOf('\n', at);
      const size = Number(output.toString('latin1', at, end).split(' ')[2]);
      if (Number.isNaN(size)) {
        throw new Fault(
          'This partial clone lacks files from before the change. Fetch them, as `git diff BASE > /dev/null` does, or clone without `--filter`.',
        );
      }
      this.sizes.set(hash, size);
      if (mode === '--batch') this.contents.set(hash, output.subarray(end + 1, end + 1 + size));
      at = end + 1 + (mode === '--batch' ? size + 1 : 0);
    }
  }

  private versionOf({ mode, hash }: Entry): FileVersion {
    if (mode === SUBMODULE) this.contents.set(hash, Buffer.from(`Subproject commit ${hash}\n`));
    const size = this.sizes.get(hash) ?? 0;
    return mode === LINK
      ? { hash, size, mode: 0o777, type: 'symlink' }
      : { hash, size, mode: mode === '100755' ? 0o755 : 0o644, type: 'file' };
  }

  async changesOf(differences: Difference[]): Promise<FileChange[]> {
    const entries = differences.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    const unsized = entries.filter(({ mode, hash }) => mode !== SUBMODULE && !this.sizes.has(hash));
    await this.batch(
      '--batch-check',
      unsized.map(({ hash }) => hash),
    );
    return differences.map(({ path, before, after }) => ({
      path,
      before: before && this.versionOf(before),
      after: after && this.versionOf(after),
      ignored: false,
    }));
  }

  async fetch(versions: { hash: string }[]): Promise<void> {
    const hashes = versions.map(({ hash }) => hash);
    await this.batch(
      '--batch',
      hashes.filter((hash) => !this.contents.has(hash) && !this.readers.has(hash)),
    );
  }

  async content({ hash }: { hash: string }): Promise<Buffer> {
    await this.fetch([{ hash }]);
    const bytes = this.contents.get(hash) ?? this.readers.get(hash)?.() ?? Buffer.alloc(0);
    this.contents.set(hash, bytes);
    return bytes;
  }

  private async readTree(tree: string): Promise<Map<string, Entry>> {
    const entries = new Map<string, Entry>();
    for (const line of splitPaths(await this.git(['ls-tree', '-z', '-l', tree]))) {
      const tab = line.indexOf('\t');
      const [mode = '', , hash = '', size] = line.slice(0, tab).split(/ +/);
      if (Number(size) >= 0) this.sizes.set(hash, Number(size));
      entries.set(line.slice(tab + 1), { mode, hash });
    }
    return entries;
  }

  /** What a commit has in a folder. Undefined within a submodule. */
  private async folder(commit: string, path: string): Promise<Map<string, Entry> | undefined> {
    const parent =
      path === ''
        ? new Map([['', { mode: '040000', hash: commit }]])
        : await this.folder(commit, parentOf(path));
    const entry = parent?.get(nameOf(path));
    if (!parent || entry?.mode === SUBMODULE) return undefined;
    if (entry?.mode !== '040000') return new Map();
    const tree = this.trees.get(entry.hash) ?? this.readTree(entry.hash);
    this.trees.set(entry.hash, tree);
    return tree;
  }

  async version(commit: string, path: string): Promise<FileVersion | undefined> {
    const entry = (await this.folder(commit, parentOf(path)))?.get(nameOf(path));
    return entry && isFile(entry) ? this.versionOf(entry) : undefined;
  }

  async filesIn(commit: string, path: string): Promise<string[] | undefined> {
    const entries = await this.folder(commit, path);
    return entries && [...entries].flatMap(([name, entry]) => (isFile(entry) ? childOf(path, name) : []));
  }

  async paths(commit: string): Promise<string[]> {
    return splitPaths(await this.git(['ls-tree', '-z', '-r', '--name-only', commit]));
  }
}

function isFile({ mode }: Entry): boolean {
  return mode === LINK || mode.startsWith('100');
}
