import type { EventOf, Request } from '../../track/events';
import { lastIteration } from '../../track/standing';
import { progressText } from '../job';
import type { Run } from '../run';
import { ending, type Ending, type Step } from '../steps';

/** Holds the change, and asks. */
export async function wait(run: Run, request: Request): Promise<Step> {
  const { start: from, placed } = run.marks;
  const to = run.latest;
  const change = await run.recordChange(from, to);
  const held = change.files.length > 0 ? { from, to, ...change } : undefined;
  const attempt = run.state.attempts.at(-1)?.attempt;
  await run.emit({ ...request, type: 'wait', attempt, held, editing: placed === to || undefined });
  return ending('waiting', [...request.reasons, ...(request.unverified ?? [])].join(' '));
}

/** What the run leaves the user: its change, or the one that a person was given to edit. */
async function leftBy(run: Run, { delivery }: Ending, resumable: boolean) {
  const marks = run.state.tree;
  if (marks && delivery) return { ...(await run.recordChange(marks.start, run.latest)), ...delivery };
  if (!marks?.placed || resumable) return { files: [] };
  await run.warn('The change that you were editing stays in your project, though it has not passed.');
  return { ...(await run.recordChange(marks.start, marks.placed)), undo: marks.undo };
}

const hasKept = ({ state: { tree } }: Run) => tree !== undefined && tree.step !== tree.start;

/** An unresolved run also says how much it fixed, and which tests vanished if the command exited with 0. */
function reasonFor(run: Run, { outcome, reason }: Ending): string {
  const { observed, detail = '' } = lastIteration(run.state) ?? {};
  const vanished = outcome === 'unresolved' && observed?.kind === 'failed' && observed.vanished;
  const progress = outcome === 'unresolved' && hasKept(run) && progressText(run);
  return [progress, reason, vanished && detail.split('\n', 1)[0]].filter(Boolean).join(' ');
}

export async function close(run: Run, last: Ending): Promise<EventOf<'end'>> {
  const { outcome, cause } = last;
  const reason = reasonFor(run, last);
  const resumable = outcome === 'waiting' || cause === 'outage';
  const left = await leftBy(run, last, resumable);
  const end = await run.emit({ type: 'end', run: run.id, outcome, reason, cause, resumable, ...left });
  await run.workspace.hold(run.id, resumable);
  return end;
}
