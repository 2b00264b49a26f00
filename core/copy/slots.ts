// Copies lie in numbered slots, a folder for each project. A slot is in use while the process that locked it lives.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readlinkSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { ABSENT, DENIED, ifReachable, namesIn, readIfThere, statIfThere, unless } from '../disk';
import { projectHome, stateHome } from '../home';
import { isInside } from '../places';
import { withLock } from '../workspace/lock';
import { attend, presenceName, presencesIn } from '../workspace/presence';
import { removeAt } from './remove';

const IDLE_MS = 14 * 24 * 3600_000;
/** In a slot: the project's path and the copy's size. Its time is that of the last use. */
export const LABEL = 'label';
/** This file is in a slot while it is in use. */
export const IN_USE = 'in-use';

export interface Slot {
  folder: string;
  /** Records the copy's size, and removes idle copies until all fit the quota. */
  reserve(bytes: number): Promise<void>;
  /** Gives the slot up, with the size that the copy has come to. */
  release(bytes?: number): Promise<void>;
}

/** On macOS the state folder has a space in its path, which many build tools cannot take. */
export function copiesHome(): string {
  const isCache = process.platform === 'darwin' && !process.env.GATEHOUSE_HOME;
  return join(isCache ? envPaths('gatehouse', { suffix: '' }).cache : stateHome(), 'copies');
}

function locked<T>(work: (home: string) => T): Promise<T> {
  return withLock(join(copiesHome(), '.lock'), () => work(realpathSync.native(copiesHome())));
}

function heldIn(home: string): Set<string> {
  return new Set(presencesIn(join(home, '.held'), { sweep: true }).map(({ subject }) => join(home, subject)));
}

/** The agent or the tests of a killed run may still be at work in its copy. This can be found out only on Linux. */
function isHaunted(folder: string): boolean {
  if (process.platform !== 'linux' || !existsSync(join(folder, IN_USE))) return false;
  const folderOf = (pid: string) =>
    unless([...ABSENT, ...DENIED, 'ESRCH'], () => readlinkSync(`/proc/${pid}/cwd`));
  return namesIn('/proc').some((pid) => /^\d/.test(pid) && folderOf(pid)?.startsWith(`${folder}/`));
}

export async function takeSlot(top: string, quotaBytes: number): Promise<Slot> {
  const project = basename(projectHome(top)).slice(-12);
  const { folder, leave } = await locked((home) => {
    const held = heldIn(home);
    let number = 1;
    const slot = () => join(home, `${project}-${number}`);
    while (held.has(slot()) || isHaunted(slot())) number++;
    const presence = join(home, '.held', presenceName(basename(slot())));
    for (const each of [dirname(presence), slot()]) mkdirSync(each, { recursive: true, mode: 0o700 });
    for (const file of [join(slot(), IN_USE), presence]) writeFileSync(file, '');
    return { folder: slot(), leave: attend(presence) };
  });
  let isHeld = true;
  const label = (bytes: number) => writeFileSync(join(folder, LABEL), `${bytes}\n${top}`);
  return {
    folder,
    async reserve(bytes) {
      label(bytes);
      await pruneCopies({ quotaBytes });
    },
    async release(bytes) {
      if (!isHeld) return;
      isHeld = false;
      if (bytes !== undefined) unless([...ABSENT, 'ENOSPC', 'EDQUOT'], () => label(bytes));
      removeAt(folder, IN_USE);
      leave();
      // Copies in use may pass the quota together.
      await pruneCopies({ quotaBytes }).catch(() => undefined);
    },
  };
}

function labelOf(folder: string) {
  const [bytes, ...top] = String(readIfThere(join(folder, LABEL)) ?? '').split('\n');
  const usedAt = statIfThere(join(folder, LABEL))?.mtimeMs ?? 0;
  return { folder, bytes: Number(bytes) || 0, top: top.join('\n'), usedAt };
}

/**
 * Removes idle copies: those of projects that are gone, those unused for two weeks, all of the project that holds
 * `allOf`, and then the longest unused until the rest fit the quota. Returns the bytes freed.
 */
export async function pruneCopies({ quotaBytes = Infinity, allOf = '' } = {}): Promise<number> {
  if (!existsSync(copiesHome())) return 0;
  const trash = join(copiesHome(), '.trash');
  const bin = join(trash, presenceName(randomUUID()));
  const freed = await locked((home) => {
    const held = heldIn(home);
    const slots = namesIn(home).filter((name) => /^\w{12}-\d+$/.test(name));
    const labels = slots.map((name) => labelOf(join(home, name))).sort((a, b) => a.usedAt - b.usedAt);
    const total = labels.reduce((sum, { bytes }) => sum + bytes, 0);
    let left = total;
    const discard = (folder: string) => {
      mkdirSync(bin, { recursive: true, mode: 0o700 });
      return ifReachable(() => (renameSync(folder, join(bin, randomUUID())), true));
    };
    const idle = labels.filter(({ folder }) => !held.has(folder));
    const isUnwanted = ({ top, usedAt }: (typeof idle)[number]) =>
      !existsSync(top) || Date.now() - usedAt > IDLE_MS || (allOf !== '' && isInside(top, allOf));
    const unwanted = new Set(idle.filter(isUnwanted));
    for (const label of new Set([...unwanted, ...idle])) {
      if ((unwanted.has(label) || left > quotaBytes) && discard(label.folder)) left -= label.bytes;
    }
    // What a killed process was removing.
    const busy = new Set(presencesIn(trash).map(({ file }) => file));
    for (const name of namesIn(trash)) if (!busy.has(join(trash, name))) discard(join(trash, name));
    return total - left;
  });
  unless([...DENIED, 'ENOTEMPTY'], () => removeAt(bin, ''));
  return freed;
}
