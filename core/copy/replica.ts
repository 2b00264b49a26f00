import { readFileSync, readlinkSync, type BigIntStats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { ABSENT, DENIED, failedWith, ifReachable, isBinary, isFileOrLink, isSettled, startOf } from '../disk';
import { decodePath, isWithin, nameOf, onDisk, parentOf } from '../git/names';
import { doubted, stampOf, statAt } from '../git/stamp';
import { ALL_GENERATED } from './generated';
import { Inventory, type Differences, type SavedInventory } from './inventory';
import { relocatedContent, relocatedSource, relocatedTarget, type Move } from './relocate';
import { Writer } from './writer';

/** Past this size a file is cloned, unless it is generated text, which may name the original. */
const SMALL_BYTES = 1 << 20;
const TEXT_BYTES = 64 << 20;
const COMPILED = /\.(o|obj|a|lib|rlib|rmeta|so|dylib|dll|exe)$/;
/** SQLite keeps these beside a database. It makes `-shm` anew. */
const JOURNAL = /-(wal|journal|shm)$/;
const DATABASE_PATIENCE_MS = 3000;

export interface SavedReplica {
  original: SavedInventory;
  copy: SavedInventory;
  sourcesTime: number;
  outward?: string[];
}

export interface ReplicaOptions extends Move {
  stateFolder: string;
  /** Paths that are linked, not copied. */
  shared: Set<string>;
  /** Is called for each small file that is copied from outside generated folders. */
  onSource?: (path: string, bytes: Buffer, isGenerated: boolean) => void;
}

/** What has changed on either side. */
export interface Comparison {
  replica: Replica;
  inOriginal: Differences;
  inCopy: Differences;
}

/** A folder, or a single file, and its copy, with an inventory of each. Its own path is the empty string. */
export class Replica {
  readonly original: Inventory;
  readonly copy: Inventory;
  /** Set it before anything is transferred. */
  generated = ALL_GENERATED;
  /** Generated folders and files that are too large to copy. */
  readonly leftOut = new Set<string>();
  readonly unreadable: string[] = [];
  /** No source in the copy is older. */
  sourcesTime: number;
  /** The links to a neighbour. Each refresh resolves them again, since a link that they pass through may have changed. */
  private readonly outward: Set<string>;
  private hasNewBuild = false;
  private readonly timesGiven = new Set<string>();

  constructor(
    readonly options: ReplicaOptions,
    saved?: SavedReplica,
  ) {
    this.original = new Inventory(options.from, options.stateFolder, false, saved?.original);
    this.copy = new Inventory(options.to, options.stateFolder, true, saved?.copy);
    this.sourcesTime = saved?.sourcesTime ?? Infinity;
    this.outward = new Set(saved?.outward);
    for (const path of options.shared) this.original.skipped.add(path);
  }

  save(): SavedReplica {
    const { original, copy, sourcesTime, outward } = this;
    return { original: original.save(), copy: copy.save(), sourcesTime, outward: [...outward] };
  }

  async compare(): Promise<Comparison> {
    const [inOriginal, inCopy] = await Promise.all([this.original.differences(), this.copy.differences()]);
    return { replica: this, inOriginal, inCopy };
  }

  /** Removes every difference that the comparison found. */
  async catchUp({ inOriginal, inCopy }: Comparison, signal?: AbortSignal): Promise<void> {
    const { original, copy, leftOut, options } = this;
    const noted = leftOut.size > 0 ? [...original.files(), ...original.folders.keys()] : [];
    const paths = [
      ...inOriginal.keys(),
      ...inCopy.keys(),
      ...noted.filter((path) => isWithin(path, leftOut)),
      ...options.shared,
      ...this.outward,
    ];
    this.outward.clear();
    const writer = await this.transfer(paths, inOriginal, signal);
    for (const folder of writer.touched) copy.vouchFor(folder);
    // Nobody else writes in the copy until it is handed out.
    copy.checkedAt = Date.now();
  }

  /**
   * Makes these paths in the copy as the original has them. The folders that lead to them must be among them.
   * `known` is what the original was just seen to hold.
   */
  async transfer(paths: Iterable<string>, known?: Differences, signal?: AbortSignal): Promise<Writer> {
    const writer = new Writer(this.copy);
    // All sources get one time, so that Make finds none of them out of date against another.
    const now = Date.now();
    this.sourcesTime = Math.min(this.sourcesTime, now);
    const step = { writer, now };
    const databases = new Set<string>();
    let count = 0;
    for (const path of [...new Set(paths)].sort()) {
      if (++count % 256 === 0) await breathe().then(() => signal?.throwIfAborted());
      this.transferOne(path, known?.get(path), step);
      const database = path.replace(JOURNAL, '');
      if (this.isLiveDatabase(database, path)) databases.add(database);
    }
    for (const database of databases) this.transferDatabase(database, step);
    if (this.hasNewBuild) this.touchSources(step);
    return writer;
  }

  /** Python takes a file for unchanged if it has the size, and the time in seconds, of one that it has compiled. */
  freshTime(writer: Writer, path: string, size: number, now: number): number {
    if (!path.endsWith('.py')) return now;
    const keyOf = (bytes: number | bigint, time: number) => `${path} ${bytes} ${Math.floor(time / 1000)}`;
    const before = writer.stat(path);
    if (before) this.timesGiven.add(keyOf(before.size, Number(before.mtimeMs)));
    let time = now;
    while (this.timesGiven.has(keyOf(size, time))) time = 1000 * Math.floor(time / 1000) + 1001;
    return time;
  }

  private transferOne(path: string, seen: BigIntStats | undefined, step: Step): void {
    const { original, options } = this;
    const { writer } = step;
    const isLeftOut = this.leftOut.size > 0 && isWithin(path, this.leftOut);
    const isReached = !isLeftOut && (!path || original.folders.has(parentOf(path)));
    const isCopied = isReached && !original.skipped.has(path) && nameOf(path) !== '.git';
    const stats = isCopied ? (seen ?? statAt(options.from, path)) : undefined;
    if (stats?.isDirectory()) {
      original.note(path, undefined);
      if (original.unread.has(path)) this.unreadable.push(path);
      original.folders.set(path, original.seen.get(path) ?? original.folders.get(path) ?? '');
      return writer.folder(path, Number(stats.mode));
    }
    original.folders.delete(path);
    if (stats && isFileOrLink(stats) && this.tryFile(path, stats, step)) {
      const times = { ctimeMs: Number(stats.ctimeMs), mtimeMs: Number(stats.mtimeMs) };
      const stamp = stampOf(stats);
      return original.note(path, isSettled(times, original.checkedAt) ? stamp : doubted(stamp));
    }
    original.note(path, undefined);
    // The folder holds a name that is not noted, so it is read again next time.
    if ((stats || isLeftOut) && original.folders.has(parentOf(path)))
      original.folders.set(parentOf(path), '');
    if ((isReached || isLeftOut) && options.shared.has(path)) writer.link(path, join(options.from, path));
    else writer.remove(path);
  }

  /** False if the file has gone or cannot be read. */
  private tryFile(path: string, stats: BigIntStats, step: Step): boolean {
    try {
      if (stats.isFile()) this.transferFile(path, stats, step);
      else this.transferLink(path, step.writer);
      return true;
    } catch (error) {
      if (!failedWith(error, [...ABSENT, ...DENIED, 'EINVAL'])) throw error;
      if (failedWith(error, DENIED)) this.unreadable.push(path);
      return false;
    }
  }

  private transferLink(path: string, writer: Writer): void {
    const target = decodePath(readlinkSync(onDisk(this.options.from, path), 'buffer'));
    const leadTo = (link: string, real: string) => {
      const place = this.options.leadTo?.(link, real);
      if (place) this.outward.add(link);
      return place;
    };
    writer.link(path, relocatedTarget(path, target, { ...this.options, leadTo }));
  }

  private transferFile(path: string, stats: BigIntStats, { writer, now }: Step): void {
    const source = onDisk(this.options.from, path);
    const [size, mode] = [Number(stats.size), Number(stats.mode)];
    const unit = this.generated.unitOf(path);
    const isGenerated = unit !== undefined;
    const time = isGenerated
      ? Math.min(Number(stats.mtimeNs / 1000n) / 1000, now - 1)
      : this.freshTime(writer, path, size, now);
    const isRead = size <= SMALL_BYTES || (isGenerated && size <= TEXT_BYTES && !isBinary(startOf(source)));
    const bytes = isRead ? readFileSync(source) : undefined;
    if (isGenerated && time > this.sourcesTime && (mode & 0o100 || COMPILED.test(path))) {
      this.hasNewBuild ||= !bytes || (isBinary(bytes) && this.options.paths.mayOccurIn(bytes));
    }
    if (!bytes) return writer.clone(path, source, time);
    if (!isGenerated || unit === path) this.options.onSource?.(path, bytes, isGenerated);
    const content = isGenerated
      ? relocatedContent(path, bytes, this.options)
      : relocatedSource(bytes, this.options);
    if (content) writer.file(path, content, mode, time);
    else writer.remove(path);
  }

  private isLiveDatabase(database: string, path: string): boolean {
    const { from } = this.options;
    if (database === path && !/\.(db|sqlite)3?$/.test(path)) return false;
    if (!['-wal', '-journal'].some((ending) => statAt(from, database + ending))) return false;
    const start = statAt(from, database)?.isFile() && ifReachable(() => startOf(onDisk(from, database)));
    return String(start).startsWith('SQLite format 3\0');
  }

  /** A database and its journal fit together if the database stood still while both were copied. */
  private transferDatabase(database: string, step: Step): void {
    const stampNow = () => {
      const stats = statAt(this.options.from, database);
      return stats && stampOf(stats);
    };
    const deadline = Date.now() + DATABASE_PATIENCE_MS;
    let before;
    do {
      before = stampNow();
      for (const ending of ['', '-wal', '-journal']) this.transferOne(database + ending, undefined, step);
    } while (before !== stampNow() && Date.now() < deadline);
    step.writer.remove(`${database}-shm`);
  }

  /** Compiled files hold the original's path. With sources newer than they are, the copy builds its own. */
  private touchSources({ writer, now }: Step): void {
    for (const path of Array.from(this.copy.files())) {
      const stats = this.generated.unitOf(path) !== undefined ? undefined : writer.stat(path);
      if (stats?.isFile() && stats.mtimeMs < now && stampOf(stats) === this.copy.stamp(path))
        writer.touch(path, now);
    }
    this.sourcesTime = now;
    this.hasNewBuild = false;
  }
}

interface Step {
  writer: Writer;
  now: number;
}
