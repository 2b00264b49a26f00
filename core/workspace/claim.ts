import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, statIfThere } from '../disk';
import { Refusal } from '../faults';
import { projectHome } from '../home';
import { withLock } from './lock';
import { attend, HEARTBEAT_MS, presenceName, presencesIn } from './presence';

/** A killed run's working time is known to within this. */
const PULSE_MS = 1000;

function claimsOf(root: string): string {
  return join(projectHome(root), 'claims');
}

/** The runs that are going on in this project, in any process. */
export function liveRuns(root: string): Set<string> {
  return new Set(presencesIn(claimsOf(root)).map(({ subject }) => subject));
}

function claimsOn(root: string, run: string): string[] {
  const names = namesIn(claimsOf(root));
  return names.filter((name) => name.endsWith(`-${run}`)).map((name) => join(claimsOf(root), name));
}

/** When the process of an interrupted run last showed life, or 0 if that is not known. */
export function lastSeen(root: string, run: string): number {
  return Math.max(0, ...claimsOn(root, run).map((file) => statIfThere(file)?.mtimeMs ?? 0));
}

/** The time by which an interrupted run's process had ended, or 0 if that is not known. */
export function endedBy(root: string, run: string): number {
  const seen = lastSeen(root, run);
  return seen && seen + HEARTBEAT_MS;
}

/** Takes a run for this process, or throws a Refusal if another has it. Returns the release. */
export async function claim(root: string, run: string): Promise<() => void> {
  const folder = claimsOf(root);
  return withLock(join(folder, 'locks'), () => {
    const holder = presencesIn(folder).find(({ subject }) => subject === run);
    if (holder)
      throw new Refusal(`Run ${run} is going on in process ${holder.pid}. Wait for it, or stop it there.`);
    for (const dead of claimsOn(root, run)) rmSync(dead, { force: true });
    const file = join(folder, presenceName(run));
    writeFileSync(file, '');
    return attend(file, PULSE_MS);
  });
}
