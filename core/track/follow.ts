import { mkdirSync, watch, type FSWatcher } from 'node:fs';
import { liveRuns } from '../workspace/claim';
import { PRIVATE_FOLDER, runOfLog, runsFolder, unlessMissing } from './paths';

const GATHER_MS = 40;
const POLL_MS = 1000;

/** Calls back when a run of this project starts, moves, dies or expires, in any process. Returns the way to stop. */
export function followRuns(root: string, onChange: (run: string) => void): () => void {
  const changed = new Set<string>();
  let gathering: NodeJS.Timeout | undefined;
  const note = (run: string | undefined) => {
    if (run === undefined) return;
    changed.add(run);
    gathering ??= setTimeout(() => {
      const runs = [...changed];
      changed.clear();
      gathering = undefined;
      for (const each of runs) onChange(each);
    }, GATHER_MS);
  };

  // A killed process writes no last event, so the poll also reports each run whose claim has gone.
  let atWork: Set<string | undefined> = liveRuns(root);
  const seen = (run: string | undefined) => {
    atWork.add(run);
    note(run);
  };
  let watcher = watchLogs(runsFolder(root), seen)?.on('error', () => (watcher = undefined));
  const poll = setInterval(() => {
    const live: typeof atWork = unlessMissing(() => liveRuns(root)) ?? new Set();
    for (const run of atWork) if (!live.has(run)) note(run);
    if (!watcher) live.forEach(note);
    atWork = live;
  }, POLL_MS).unref();

  return () => {
    watcher?.close();
    clearInterval(poll);
    clearTimeout(gathering);
  };
}

function watchLogs(folder: string, note: (run: string | undefined) => void): FSWatcher | undefined {
  try {
    mkdirSync(folder, PRIVATE_FOLDER);
    return watch(folder, { persistent: false }, (_, name) => note(runOfLog(name ?? '')));
  } catch {
    // The system has run out of watches, or the folder is on a drive that has none. Polling takes over.
    return undefined;
  }
}
