import { join } from 'node:path';
import { readIfThere } from '../disk';
import { Fault } from '../faults';
import { nearest } from '../spec/nearest';
import { lastSeen, liveRuns } from '../workspace/claim';
import type { Attachment, RunEvent } from './events';
import { readLog } from './log';
import { pathsOf, runPaths, runsFolder, runsIn, unlessMissing } from './paths';
import { readSummary, type RunSummary } from './summary';
import { markInterrupted, viewOf, type RunView } from './view';

export type { RunSummary };

/** Newest first. */
export function listRuns(root: string): RunSummary[] {
  const folder = runsFolder(root);
  // Checked before and after the reading, so that a run that starts or ends meanwhile is not called interrupted.
  const wasLive = liveRuns(root);
  const isLive = (run: string) => wasLive.has(run) || liveRuns(root).has(run);
  const summaries = runsIn(folder).flatMap(
    (run) => readSummary(runPaths(folder, run), run, isLive, () => lastSeen(root, run)) ?? [],
  );
  return summaries.sort((a, b) => Date.parse(b.started) - Date.parse(a.started));
}

/** The run with this id, or the only one whose id starts so. The latest run when none is named. */
export function findRun(root: string, idOrPrefix?: string): string {
  if (idOrPrefix === undefined) {
    const [latest] = listRuns(root);
    if (!latest) throw new Fault('No run is recorded for this project. Start one with `gatehouse run`.');
    return latest.run;
  }
  const runs = runsIn(runsFolder(root));
  if (runs.includes(idOrPrefix)) return idOrPrefix;
  const [match, ...others] = runs.filter((run) => idOrPrefix !== '' && run.startsWith(idOrPrefix));
  if (match === undefined) {
    const meant = nearest(idOrPrefix, runs);
    const advice = meant ? `Did you mean \`${meant}\`?` : '`gatehouse runs` lists them.';
    throw new Fault(`This project has no run \`${idOrPrefix}\`. ${advice}`);
  }
  if (others.length === 0) return match;
  throw new Fault(`${others.length + 1} runs start with \`${idOrPrefix}\`. Give more of the id.`);
}

export function readEvents(root: string, run: string): RunEvent[] {
  const events = unlessMissing(() => readLog(pathsOf(root, run).log).events);
  if (!events) throw new Fault(`This project has no run \`${run}\`. \`gatehouse runs\` lists them.`);
  return events;
}

/** The run as it stands, which is `interrupted` if it has no end and no process is working on it. */
export function readRun(root: string, run: string): { view: RunView; events: RunEvent[] } {
  const wasLive = liveRuns(root).has(run);
  const events = readEvents(root, run);
  const view = { ...viewOf(events), run };
  const isLive = wasLive || liveRuns(root).has(run);
  return { view: isLive ? view : markInterrupted(view, lastSeen(root, run)), events };
}

export function readView(root: string, run: string): RunView {
  return readRun(root, run).view;
}

/** The events of each run that this release can read, one run in memory at a time, in no set order. */
export function* recordedRuns(folder: string): Generator<{ run: string; events: RunEvent[] }> {
  for (const run of runsIn(folder)) {
    try {
      const events = unlessMissing(() => readLog(runPaths(folder, run).log).events);
      if (events?.length) yield { run, events };
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
  }
}

/** Undefined when the text is no longer stored. */
export function readAttachment(root: string, run: string, name: Attachment): string | undefined {
  if (!/^[\w-]+\.\w+$/.test(name)) return undefined;
  return readIfThere(join(pathsOf(root, run).attachments, name))?.toString();
}
