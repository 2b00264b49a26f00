import { mkdirSync, watch } from 'node:fs';
import { liveRuns } from '../workspace/claim';
import { PRIVATE_FOLDER, runOfLog, runsFolder, unlessMissing } from './paths';

const POLL_MS = 1000;

/** Calls back when any process writes or removes the log of one of this project's runs. Returns the way to stop. */
export function followRuns(root: string, onChange: (run: string) => void): () => void {
  const following = new AbortController();
  const { signal } = following;
  // For when the system has run out of watches, or the folder is on a drive that has none.
  const poll = () => {
    const timer = setInterval(() => unlessMissing(() => liveRuns(root))?.forEach(onChange), POLL_MS).unref();
    signal.addEventListener('abort', () => clearInterval(timer));
  };
  try {
    mkdirSync(runsFolder(root), PRIVATE_FOLDER);
    watch(runsFolder(root), { persistent: false, signal }, (_, name) => {
      const run = runOfLog(name ?? '');
      if (run !== undefined) onChange(run);
    }).once('error', poll);
  } catch {
    poll();
  }
  return () => following.abort();
}
