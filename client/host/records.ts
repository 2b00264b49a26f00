import { stripVTControlCharacters } from 'node:util';
import { Fault } from '../../core/faults';
import { planFile } from '../../core/loop/plan-file';
import { htmlReport } from '../../core/report/html';
import { followRuns } from '../../core/track/follow';
import { readLog, type LogPosition } from '../../core/track/log';
import { pathsOf, unlessMissing } from '../../core/track/paths';
import { listRuns, readAttachment } from '../../core/track/runs';
import type { RunSummary } from '../../core/track/summary';
import { lastSeen, liveRuns } from '../../core/workspace/claim';
import { followCheckpoints } from './checkpoints';
import { editor } from './editor';
import { followTurns } from './hooks';

export { htmlReport, planFile };

const followed = new Map<string, (() => void)[]>();

/** Lists the project's runs, and from now on tells the editor when one changes, or its checkpoints do. */
export function follow(root: string): RunSummary[] {
  unfollow(root);
  followed.set(root, [
    followRuns(root, (run) => void editor.runChanged(root, run)),
    followCheckpoints(root),
    followTurns(root),
  ]);
  return listRuns(root);
}

export function unfollow(root: string): void {
  for (const stop of followed.get(root) ?? []) stop();
  followed.delete(root);
}

/** `live`: a process held the run at some time during the reading. Otherwise, one was `lastSeen` then. */
export type RunNews = ReturnType<typeof readLog> & { live: boolean; lastSeen: number };

/** The events since a position, so that an update costs the editor only what is new. Undefined once it is gone. */
export function readRun(root: string, run: string, since?: LogPosition): RunNews | undefined {
  const wasLive = liveRuns(root).has(run);
  const reading = unlessMissing(() => readLog(pathsOf(root, run).log, since));
  return reading && { ...reading, live: wasLive || liveRuns(root).has(run), lastSeen: lastSeen(root, run) };
}

export function readText(root: string, run: string, name: string): string {
  const text = readAttachment(root, run, name);
  if (text === undefined) throw new Fault('This text is no longer stored with the run.');
  return stripVTControlCharacters(text);
}
