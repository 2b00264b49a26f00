import type { RunHost } from '../../core/loop/host';
import type { RunRequest } from '../../core/loop/inputs';
import type { Review } from '../../core/loop/review';
import type { EventOf } from '../../core/track/events';
import { cogHostFor, unlessAborted } from './cog-host';
import { editor, ending } from './editor';

export type Job =
  | ({ kind: 'start' } & Omit<RunRequest, 'root'>)
  | { kind: 'resume'; run: string }
  | { kind: 'review'; run: string; answer: Review };

/** Carries out a run, or the next leg of one. A process does this once. */
export async function carryOut(root: string, job: Job): Promise<EventOf<'end'>> {
  // Loaded here, since the process that serves the panel never needs the loop.
  const { resumeRun, reviewRun, startRun } = await import('../../core/loop/start');
  const host: RunHost = {
    ...(await cogHostFor(root)),
    origin: 'editor',
    signal: ending,
    onEvent: (event) => void editor.runEvent(event),
    symbols: (path) => unlessAborted(editor.symbols(path)),
  };
  switch (job.kind) {
    case 'start':
      return startRun({ root, goal: job.goal, plan: job.plan }, host);
    case 'resume':
      return resumeRun(root, job.run, host);
    case 'review':
      return reviewRun(root, job.run, job.answer, host);
  }
}
