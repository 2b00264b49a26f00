import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readIfThere } from '../../core/disk';
import type { RunHost } from '../../core/loop/host';
import type { RunRequest } from '../../core/loop/inputs';
import type { Review } from '../../core/loop/review';
import { withScratch } from '../../core/scratch';
import type { End } from '../../core/track/events';
import { newRunId } from '../../core/track/recorder';
import { readView } from '../../core/track/runs';
import { cogHostFor, unlessAborted } from './cog-host';
import { editor, ending, leaving } from './editor';

export type Start = { kind: 'start' | 'race' } & Omit<RunRequest, 'root' | 'race'>;
export type Job =
  | Start
  | { kind: 'gate' }
  | { kind: 'resume'; run: string }
  | { kind: 'review'; run: string; answer: Review };

const stops = new Map<string, AbortController>();

export const cancel = () => leaving.abort();

export function stopRun(run: string): void {
  stops.get(run)?.abort();
}

/** Asks about the project's own file if it is the same. A changed file gets a fresh path, since the editor caches. */
async function symbolsOf(inCopy: string, inProject: string): Promise<string[] | undefined> {
  const bytes = readFileSync(inCopy);
  if (readIfThere(inProject)?.equals(bytes)) return unlessAborted(editor.symbols(inProject));
  return withScratch((folder) => {
    const file = join(folder, basename(inCopy));
    writeFileSync(file, bytes);
    return unlessAborted(editor.symbols(file));
  });
}

async function gate(root: string, hostFor: (of: { run: string }) => RunHost) {
  const { gateChange } = await import('../../core/gating/gate');
  const { gitSubject } = await import('../../core/gating/git-subject');
  const run = newRunId();
  const host = hostFor({ run });
  const subject = await gitSubject(root, { kind: 'tree' }, host);
  await gateChange({ root, subject, run, tests: true, checkpoints: true }, host).catch((error: unknown) => {
    if (!host.signal.aborted) throw error;
  });
  return readView(root, run).end;
}

/** Carries out a run, a race, or the next leg of a run. A process does this once. */
export async function carryOut(root: string, job: Job): Promise<End | undefined> {
  // Loaded here, since the process that serves the panel never needs the loop.
  const { resumeRun, reviewRun, startRun } = await import('../../core/loop/start');
  const cogHost = await cogHostFor(root);
  const hostFor = ({ run }: { run: string }): RunHost => {
    const stop = new AbortController();
    stops.set(run, stop);
    return {
      ...cogHost,
      origin: 'editor',
      signal: AbortSignal.any([ending, stop.signal]),
      onEvent: (event) => void editor.runEvent(run, event),
      symbols: (file, path) => symbolsOf(file, join(root, path)),
    };
  };
  if (job.kind === 'resume') return resumeRun(root, job.run, hostFor(job));
  if (job.kind === 'review') return reviewRun(root, job.run, job.answer, hostFor(job));
  if (job.kind === 'gate') return gate(root, hostFor);
  const { kind, ...request } = job;
  if (kind === 'race') {
    const { startRace } = await import('../../core/loop/race');
    return (await startRace({ ...request, root }, hostFor, cogHost.editorModel))[0];
  }
  const run = newRunId();
  return startRun({ ...request, root }, hostFor({ run }), run);
}

/** The panel shows the attempt's own tests already, so they are not run again. */
export async function take(root: string, run: string, attempt?: number, branch?: string) {
  const { takeWork } = await import('../../core/gating/take');
  const host = { ...(await cogHostFor(root)), origin: 'editor' as const, signal: ending };
  return takeWork({ root, run, attempt, branch, tests: false }, host);
}
