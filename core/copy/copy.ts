// The private copy in which a run works. Paths are relative to its top, with forward slashes.
import { statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { failedWith, isBinary } from '../disk';
import { Fault, Refusal } from '../faults';
import { ancestorsOf, childOf, nameOf } from '../git/names';
import { wayFrom } from '../places';
import { once, oncePer } from '../remember';
import type { NewFile } from '../workspace/types';
import { Edits } from './edits';
import { environmentFor } from './environment';
import { PathMap } from './path-map';
import { MB, sizeOfCopies } from './quota';
import { refresh, type CopyOptions, type Refreshed } from './refresh';
import { relocatedSource, relocatedTarget } from './relocate';
import { IN_USE, copiesHome, takeSlot, type Slot } from './slots';
import { withTrust } from './trust';

export type Copy = ReturnType<typeof copyOf>;

/** Takes a free copy of the project, or makes one, and brings it up to date. */
export async function openCopy(options: CopyOptions): Promise<Copy> {
  let slot: Slot | undefined;
  try {
    slot = await takeSlot(options.top, options.quotaMb * MB);
    const refreshed = await refresh(slot, options);
    await nextTick(slot);
    return copyOf(slot, refreshed, options);
  } catch (error) {
    await slot?.release().catch(() => undefined);
    if (!failedWith(error, ['ENOSPC', 'EDQUOT'])) throw error;
    throw new Fault(
      `The disk that holds ${copiesHome()} is too full for a private copy. Free some of it, or list large folders under \`share\` in gatehouse.yaml.`,
    );
  }
}

/** Waits until the file system's clock has moved on, so that any further write changes a file's stamp. */
async function nextTick(slot: Slot): Promise<void> {
  const file = join(slot.folder, IN_USE);
  const time = () => (writeFileSync(file, '.', { flag: 'r+' }), statSync(file).ctimeMs);
  for (const start = time(), deadline = Date.now() + 2500; time() === start && Date.now() < deadline;)
    await sleep(1);
}

function checkPaths(paths: string[]): void {
  const separator = process.platform === 'win32' ? /[\\/]/ : '/';
  const strange = paths.find((path) => path.split(separator).some((name) => /^(\.{0,2}|\.git)$/i.test(name)));
  if (strange !== undefined) throw new Refusal(`${strange} is not a path inside the project.`);
}

function copyOf(slot: Slot, refreshed: Refreshed, options: CopyOptions) {
  const { layout, paths, replica, others, neighbours, repository, repositories, warnings } = refreshed;
  const { top, root, outside, surroundings } = layout;
  const near = [...neighbours.copied.values()].map((each) => each.replica);
  const moves = [replica.options, ...outside, ...near.map((each) => each.options)];
  const env = (given: NodeJS.ProcessEnv) => environmentFor(given, layout, paths);
  const own = new Edits(replica);
  // By the way to each from the top.
  const parts = new Map([...others, ...near].map((each) => [wayFrom(top, each.copy.top), new Edits(each)]));
  parts.set('', own);
  const settle = async (all: string[], how: 'accept' | 'revert') => {
    const byWay = new Map(Array.from(parts.keys(), (way): [string, string[]] => [way, []]));
    for (const path of all) {
      const way = [...ancestorsOf(path), path].findLast((each) => parts.has(each)) ?? '';
      byWay.get(way)?.push(way ? path.slice(way.length + 1) : path);
    }
    for (const [way, edits] of parts) {
      const here = byWay.get(way) ?? [];
      if (here.length === 0) continue;
      checkPaths(way ? here.filter(Boolean) : here);
      surroundings.makeWayTo(edits.replica.copy.top);
      await edits[how](here);
    }
    if (all.length > 0) await nextTick(slot);
  };
  const mainTree =
    repository && basename(repository.commonDir) === '.git' ? [dirname(repository.commonDir)] : [];
  const toCopy = paths.text;
  const back = new PathMap(moves.map(({ from, to }) => [to, from]));
  const contentBack = new PathMap([...back.pairs, surroundings.mirror], { anywhere: true });
  const foldersNamed = oncePer((name: string) =>
    [...replica.original.folders.keys()].filter((folder) => folder.endsWith(name) && nameOf(folder) === name),
  );
  return {
    top,
    root,
    /** What to tell the person before anything is paid for. */
    warnings,
    /** The environment for tests and agents, in which nothing leads to the project. */
    env,
    /** How to start an agent in the copy, trusted as far as its user trusts it in the project. */
    agent: (command: string, given: NodeJS.ProcessEnv) =>
      withTrust(
        { command: toCopy(command), env: env(given) },
        { folders: [options.root, options.top, ...mainTree], copy: layout, toCopy, scratch: slot.folder },
      ),
    /** Text for Cogs and commands, with the copy's path for the project's. */
    toCopy,
    /** Text for people, with the project's path for the copy's. */
    toProject: back.text,
    /** The same for the content of a file, and for the folders around the copy. */
    contentInProject: (bytes: Buffer) =>
      contentBack.mayOccurIn(bytes) && !isBinary(bytes) ? contentBack.bytes(bytes) : bytes,
    /** What a source with this content in the project holds in the copy. */
    contentInCopy: (bytes: Buffer) => relocatedSource(bytes, replica.options),
    /** Where a link with this target in the project leads in the copy. */
    targetInCopy: (path: string, target: string) => relocatedTarget(path, target, replica.options),
    /** The project's folders of this name. */
    foldersNamed,
    /** Where the Pythons that may import from the project have their packages. Full paths, outside the copy. */
    sitePackages: once(() => [
      ...layout.sites,
      ...foldersNamed('site-packages').map((site) => join(options.top, site)),
    ]),
    /** Whether a file at this path would be ignored or installed. */
    isGenerated: (path: string) => replica.generated.unitOf(path) !== undefined,
    /** The files and links in a folder of the project that are ignored or installed. */
    generatedIn: (folder: string) =>
      [...replica.original.files()].filter(
        (path) => path.startsWith(`${folder}/`) && replica.generated.unitOf(path) !== undefined,
      ),
    /** The links that lead nowhere in the copy. */
    cutLinks: () => neighbours.cutLinks().map(({ link }) => wayFrom(options.top, link)),
    /**
     * Every file or link, ignored ones too, that was added, changed, touched or removed since the copy was opened, or
     * since that path was last put, accepted or reverted. Never a `.git`, nor what is behind `share`. A path
     * that starts with `../` is in the copy of a neighbour or a Python environment outside the project.
     */
    async changes(): Promise<string[]> {
      const lists = Array.from(parts, async ([way, edits]) =>
        (await edits.changes()).map((path) => (path ? childOf(way, path) : way)),
      );
      return (await Promise.all(lists)).flat().sort();
    },
    /** Writes or deletes files, with a fresh time. Makes and prunes folders, and follows no link. `keepsFolders` spares the project's. */
    async put(files: NewFile[], keepsFolders = false): Promise<void> {
      checkPaths(files.map(({ path }) => path));
      own.put(files, wayFrom(top, root), keepsFolders);
      for (const each of await neighbours.bringPrograms())
        parts.set(wayFrom(top, each.copy.top), new Edits(each));
      await nextTick(slot);
    },
    /** Takes these paths as they now are in the copy. */
    accept: (accepted: string[]) => settle(accepted, 'accept'),
    /** Makes these paths as the project has them now, or removes them if it has none. */
    revert: (reverted: string[]) => settle(reverted, 'revert'),
    /** The folders that the project lacks and that hold no file, as of the last `changes`. */
    emptyFolders: () => own.emptyFolders(),
    /** Removes these empty folders, or those that the last `changes` saw come, and makes those that it saw go. */
    revertFolders: (folders?: string[]) => own.revertFolders(folders),
    /** The files whose uncommitted work git's HEAD has left behind since `.git` was put back. */
    abandoned: () => repositories.abandoned(),
    /** Puts each `.git` back as it was set up. Gives the hooks and config files that had harmful changes. */
    resetGit: () => repositories.reset(),
    release: () => slot.release(sizeOfCopies([replica, ...others, ...near])),
  };
}
