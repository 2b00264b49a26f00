// Copies what the project reaches outside its folder, so that no write of an attempt gets to the real thing.
import { basename, dirname, join } from 'node:path';
import { statIfThere } from '../disk';
import { isToolFolder } from '../git/installed';
import { childOf, entriesIn, existsIn, isWithin } from '../git/names';
import { repositoryAt } from '../git/repository';
import { isInside, reachedAt, realPathOf, upFrom, wayFrom } from '../places';
import { Generated } from './generated';
import type { Layout } from './layout';
import { isCompiledProgram, staysLinked } from './link-targets';
import { PathMap } from './path-map';
import { mirrorAround } from './programs';
import { MB, leaveOut } from './quota';
import { removeAt } from './remove';
import { Replica, type ReplicaOptions, type SavedReplica } from './replica';
import { neighboursIn } from './surroundings';
import { makeLink } from './writer';

interface Limit {
  bytes: number;
  files: number;
}

/** A folder that is only mentioned, or only surrounds a link's target, may be of no use to the tests, and must not cost minutes. */
const MENTIONED: Limit = { bytes: 1024 * MB, files: 100_000 };
const LINKED: Limit = { bytes: Infinity, files: 1_000_000 };
/** This folder never exists, so that a write through a link into it fails. */
const NOWHERE = 'left-out-of-the-private-copy';

export interface SavedNeighbours {
  /** Files and links by their full paths, each with the neighbours that it leads to. A link's target is the last. */
  leads: [string, string[]][];
  replicas: [key: string, SavedReplica][];
}

/** The targets of the links for which a neighbour is copied. None if it is only mentioned or sought. */
type Targets = Set<string>;

function hasMoreFiles(top: string, most: number): boolean {
  const folders = [''];
  let count = 0;
  for (const folder of folders) {
    for (const entry of entriesIn(top, folder)) {
      if (++count > most) return true;
      if (entry.isDirectory() && entry.name !== '.git') folders.push(childOf(folder, entry.name));
    }
  }
  return false;
}

export class Neighbours {
  /** By the place of the copy. */
  readonly copied = new Map<string, { key: string; replica: Replica }>();
  /** Too large to copy. */
  readonly leftOut = new Set<string>();
  private readonly leads: Map<string, string[]>;
  /** The real paths of the compiled programs that links lead to. */
  private readonly programs = new Set<string>();
  /** The bytes that further copies may take. */
  private room = 0;
  private readonly saved: Map<string, SavedReplica>;

  constructor(
    private readonly layout: Layout,
    private readonly paths: PathMap,
    saved?: SavedNeighbours,
  ) {
    this.leads = new Map(saved?.leads);
    this.saved = new Map(saved?.replicas);
  }

  /** For the replica of this folder: notes where its files and links lead. */
  watching(from: string): Required<Pick<ReplicaOptions, 'onSource' | 'leadTo'>> {
    const { surroundings, stateFolder, sharedOutside } = this.layout;
    const note = (path: string, neighbours: string[]) =>
      neighbours.length > 0 ? this.leads.set(path, [...new Set(neighbours)]) : this.leads.delete(path);
    return {
      onSource: (path, bytes) => {
        const named = neighboursIn(path, bytes).flatMap(
          (each) => surroundings.namedBy(join(from, each)) ?? [],
        );
        note(join(from, path), named);
      },
      leadTo: (path, target) => {
        note(join(from, path), []);
        if (staysLinked(target)) return undefined;
        if (isCompiledProgram(target)) {
          if (sharedOutside.some((shared) => isInside(realPathOf(shared), target))) return target;
          this.programs.add(target);
          return join(surroundings.programs, target);
        }
        const isCut = surroundings.encloses(target);
        note(join(from, path), isCut ? [target] : surroundings.linkedBy(target));
        return isCut
          ? join(stateFolder, NOWHERE, encodeURIComponent(target))
          : surroundings.counterpartOf(target);
      },
    };
  }

  /** Brings the neighbours of these copied folders up to date, with their own, and removes all others. */
  async refresh(tops: string[], room: number, signal?: AbortSignal): Promise<void> {
    const sought = [...this.layout.sharedOutside, ...this.layout.surroundings.sought()];
    const done = new Set<string>();
    this.room = room;
    for (;;) {
      const wanted = this.reached(tops, sought);
      const next = [...wanted].filter(([path]) => !done.has(path));
      if (next.length === 0) {
        this.keepOnly(tops, new Set(wanted.keys()));
        break;
      }
      for (const [path, targets] of next) {
        done.add(path);
        const limit = sought.includes(path) || targets.has(path) ? LINKED : MENTIONED;
        await this.bring(path, this.layout.surroundings.counterpartOf(path), targets, limit, signal);
      }
    }
    await this.bringPrograms(signal);
  }

  /** Copies the linked programs that have no copy yet, and gives those copies. */
  async bringPrograms(signal?: AbortSignal): Promise<Replica[]> {
    const { surroundings } = this.layout;
    const placeOf = (path: string) => join(surroundings.programs, path);
    const missing = [...this.programs].filter(
      (path) => !this.copied.has(placeOf(path)) && !this.leftOut.has(path),
    );
    if (missing.length > 0) mirrorAround(this.programs, surroundings.programs, this.paths);
    for (const path of missing) await this.bring(path, placeOf(path), new Set([path]), LINKED, signal);
    return missing.flatMap((path) => this.copied.get(placeOf(path))?.replica ?? []);
  }

  /** The links that lead nowhere in the copy, since their targets enclose too much. Some may have been put there since. */
  cutLinks(): { link: string; target: string }[] {
    const { surroundings, sharedOutside } = this.layout;
    return [...this.leads].flatMap(([link, [target = '']]) =>
      surroundings.encloses(target) && !sharedOutside.includes(link) ? { link, target } : [],
    );
  }

  save(): SavedNeighbours {
    const replicas = [...this.copied.values()];
    return { leads: [...this.leads], replicas: replicas.map(({ key, replica }) => [key, replica.save()]) };
  }

  /** All that the project leads to, directly or not, less what lies within another that is copied. */
  private reached(tops: string[], sought: string[]): Map<string, Targets> {
    const found = new Map<string, Targets>(sought.map((path) => [path, new Set()]));
    const unfollowed = new Map(this.leads);
    for (let size = -1; size !== found.size;) {
      size = found.size;
      for (const [path, neighbours] of unfollowed) {
        if (!upFrom(path).some((folder) => tops.includes(folder) || found.has(folder))) continue;
        unfollowed.delete(path);
        const stats = statIfThere(path);
        const target = stats?.isSymbolicLink() && neighbours.at(-1);
        for (const each of stats ? neighbours : []) {
          if (!found.has(each) && !this.layout.surroundings.encloses(each)) found.set(each, new Set());
          if (target) found.get(each)?.add(target);
        }
      }
    }
    const isCopied = (folder: string) => found.has(folder) && !this.leftOut.has(folder);
    // A write through a link creates a target that is missing.
    return new Map(
      [...found].filter(
        ([path, targets]) => (targets.has(path) || reachedAt(path)) && !upFrom(dirname(path)).some(isCopied),
      ),
    );
  }

  private keepOnly(tops: string[], wanted: Set<string>): void {
    const { surroundings } = this.layout;
    const places = new Set([...wanted].map((path) => surroundings.counterpartOf(path)));
    for (const place of this.copied.keys()) if (!places.has(place)) this.copied.delete(place);
    for (const path of this.leads.keys()) {
      if (!statIfThere(path) || !upFrom(path).some((folder) => tops.includes(folder) || wanted.has(folder)))
        this.leads.delete(path);
    }
    const copied = [...wanted].filter((path) => !this.leftOut.has(path));
    surroundings.keepOnly(copied, this.programs.size > 0);
  }

  /** Copies a folder or a file. */
  private async bring(from: string, to: string, targets: Targets, limit: Limit, signal?: AbortSignal) {
    const { surroundings, stateFolder, sharedOutside } = this.layout;
    const [real, room] = [realPathOf(from), Math.min(this.room, limit.bytes)];
    surroundings.makeWayTo(to);
    // The project and its Python environments have copies of their own.
    if (sharedOutside.includes(from) || this.paths.text(real) !== real) {
      removeAt(to, '');
      return makeLink(sharedOutside.includes(from) ? from : this.paths.text(real), to);
    }
    const isFolder = reachedAt(real)?.isDirectory();
    const shared = sharedOutside.filter((path) => isInside(from, path)).map((path) => wayFrom(from, path));
    const key = JSON.stringify([to, real, shared, isFolder]);
    const saved = statIfThere(to)?.isDirectory() === isFolder ? this.saved.get(key) : undefined;
    if (!saved && hasMoreFiles(real, limit.files)) return this.leaveOut(from);
    if (!saved) removeAt(to, '');

    const paths = new PathMap([...this.paths.pairs, [real, to]]);
    const { leadTo, onSource } = this.watching(from);
    const options = { from: real, to, paths, stateFolder, shared: new Set(shared), leadTo };
    const replica = new Replica(isFolder ? { ...options, onSource } : options, saved);
    const [repository, comparison] = await Promise.all([repositoryAt(real), replica.compare()]);
    if (isFolder && !isToolFolder(basename(real), existsIn(real)))
      replica.generated = new Generated(real, repository);
    const { bytes, units } = leaveOut(comparison, room);
    // A folder is of no use around a target that it would lack.
    const lacksTarget =
      !targets.has(from) && [...targets].some((target) => isWithin(wayFrom(from, target), replica.leftOut));
    if (bytes > room || replica.leftOut.has('') || lacksTarget) return this.leaveOut(from);
    for (const unit of units) this.leaveOut(join(from, unit.path));
    await replica.catchUp(comparison, signal);
    this.copied.set(to, { key, replica });
    this.room -= bytes;
  }

  private leaveOut(path: string): void {
    this.leftOut.add(path);
  }
}
