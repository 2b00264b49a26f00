import { stripVTControlCharacters } from 'node:util';
import { Fault } from '../../core/faults';
import { planFile } from '../../core/loop/plan-file';
import { htmlReport } from '../../core/report/html';
import { followRuns, followView } from '../../core/track/follow';
import { listRuns, readAttachment } from '../../core/track/runs';
import { summaryOf, type RunSummary } from '../../core/track/summary';
import type { RunView } from '../../core/track/view';
import { followCheckpoints } from './checkpoints';
import { editor } from './editor';

export { htmlReport, planFile };

const followed = new Map<string, (() => void)[]>();
/** Only runs that are moving are worth reading from where the last reading stopped. */
const readers = new Map<string, () => RunView | undefined>();

/** Lists the project's runs, and from now on tells the editor when one changes, or its checkpoints do. */
export function follow(root: string): RunSummary[] {
  unfollow(root);
  followed.set(root, [followRuns(root, (run) => void editor.runChanged(root, run)), followCheckpoints(root)]);
  return listRuns(root);
}

export function unfollow(root: string): void {
  for (const stop of followed.get(root) ?? []) stop();
  followed.delete(root);
}

export function readRun(root: string, run: string): { summary: RunSummary; view: RunView } | undefined {
  const key = JSON.stringify([root, run]);
  const read = readers.get(key) ?? followView(root, run);
  const view = read();
  if (view?.status === 'running') readers.set(key, read);
  else readers.delete(key);
  return view?.updated === undefined ? undefined : { summary: summaryOf(view), view };
}

export function readText(root: string, run: string, name: string): string {
  const text = readAttachment(root, run, name);
  if (text === undefined) throw new Fault('This text is no longer stored with the run.');
  return stripVTControlCharacters(text);
}
