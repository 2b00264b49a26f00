// The private copy in which a run works. Paths are relative to its top, with forward slashes.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fault, Refusal } from '../faults';
import { failedWith } from '../git/disk';
import { decodePath, nameOf } from '../git/names';
import { environmentFor } from './environment';
import { PathMap } from './path-map';
import { MB } from './quota';
import { refresh, type Refreshed } from './refresh';
import { IN_USE, copiesHome, takeSlot, type Slot } from './slots';
import { isFileOrLink } from './stamp';
import { Writer } from './writer';

export interface CopyOptions {
  /** The real path of the folder to copy: the repository's top, or a project that has no repository. */
  top: string;
  /** The project's folder: the top, or inside it. */
  root: string;
  /** Paths from the root that are linked, not copied. */
  share: string[];
  /** For all copies together. */
  quotaMb: number;
  /** Tests will not run in the copy, so it need not be fit for them. */
  inPlace?: boolean;
  signal?: AbortSignal;
}

export interface CopyFile {
  path: string;
  content: { bytes: Uint8Array; mode: number; type: 'file' | 'symlink' } | null;
}

export interface Copy {
  readonly top: string;
  readonly root: string;
  /** What to tell the person before anything is paid for. */
  readonly warnings: string[];
  /** The environment for tests and agents, in which nothing leads to the project. */
  env(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** Text for Cogs and commands, with the copy's path for the project's. */
  toCopy(text: string): string;
  /** Text for people, with the project's path for the copy's. */
  toProject(text: string): string;
  /**
   * Every file or link, ignored ones too, that was added, changed, touched or removed since the copy was opened, or
   * since that path was last put, accepted or reverted. Never a `.git`, nor what is behind `share`.
   */
  changes(): Promise<string[]>;
  /** Writes or deletes files, with a fresh time. Makes and prunes folders, and follows no link. */
  put(files: CopyFile[]): Promise<void>;
  /** Takes these paths as they now are in the copy. */
  accept(paths: string[]): Promise<void>;
  /** Makes these paths as the project has them now, or removes them if it has none. */
  revert(paths: string[]): Promise<void>;
  /** Puts each `.git` back as it was set up. Gives the hooks and config files that had been changed in earnest. */
  resetGit(): Promise<string[]>;
  release(): Promise<void>;
}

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

function checked(paths: string[]): string[] {
  const separator = process.platform === 'win32' ? /[\\/]/ : '/';
  const strange = paths.find((path) => path.split(separator).some((name) => /^(\.{0,2}|\.git)$/i.test(name)));
  if (strange !== undefined) throw new Refusal(`${strange} is not a path inside the project.`);
  return paths;
}

function copyOf(slot: Slot, refreshed: Refreshed, options: CopyOptions): Copy {
  const { layout, paths, replica, repositories, generated, warnings } = refreshed;
  const { top, root, outside } = layout;
  const back = new PathMap([
    [top, options.top],
    ...outside.map(({ from, to }): [string, string] => [to, from]),
  ]);
  const activated = outside.find(({ isActivated }) => isActivated)?.to;
  return {
    top,
    root,
    warnings,
    env: (env) => environmentFor(env, { top, paths, activated }),
    toCopy: paths.text,
    toProject: back.text,
    async changes() {
      const isListed = ([path, stats]: [string, Parameters<typeof isFileOrLink>[0]]) =>
        nameOf(path) !== '.git' && (isFileOrLink(stats) || replica.copy.stamp(path) !== undefined);
      return [...(await replica.copy.differences())]
        .filter(isListed)
        .map(([path]) => path)
        .sort();
    },
    async put(files) {
      checked(files.map(({ path }) => path));
      const writer = new Writer(replica.copy);
      const now = Date.now();
      const deleted = files.filter(({ content }) => !content).map(({ path }) => path);
      for (const path of deleted) if (!writer.stat(path)?.isDirectory()) writer.remove(path);
      for (const { path, content } of files) {
        if (content?.type === 'symlink')
          writer.link(path, paths.text(decodePath(Buffer.from(content.bytes))));
        if (content?.type !== 'file') continue;
        writer.file(
          path,
          content.bytes,
          content.mode,
          replica.freshTime(writer, path, content.bytes.length, now),
        );
      }
      for (const path of deleted) writer.prune(path, (folder) => join(top, folder) === root);
      await nextTick(slot);
    },
    async accept(accepted) {
      const writer = new Writer(replica.copy);
      for (const path of checked(accepted)) writer.accept(path);
      await nextTick(slot);
    },
    async revert(reverted) {
      await replica.revert(checked(reverted), generated);
      await nextTick(slot);
    },
    resetGit: () => repositories.reset(),
    release: () => slot.release(),
  };
}
