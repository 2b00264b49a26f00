import { listText } from '../../report/words';
import { dropStaleBuilds } from '../../testing/caches';
import { isManifest } from '../../testing/paths';
import type { EventOf, Request } from '../../track/events';
import type { Run } from '../run';
import { ending, type Ending, type Step } from '../steps';

const PATHS_NAMED = 10;

/** Holds the change outside the tree, and asks. */
export async function wait(run: Run, request: Request): Promise<Step> {
  const { tree } = run;
  await tree.restore(({ start }) => start, { holding: true });
  const [from, to] = [tree.marks.start, tree.latest];
  const change = await run.recordChange(from, to);
  const held = change.files.length > 0 ? { from, to, ...change } : undefined;
  await run.emit({ type: 'wait', attempt: run.progress.attempt?.number, ...request, held });
  return ending('waiting', request.reasons.join(' '));
}

async function handOver(run: Run) {
  const { tree } = run;
  const others = await tree.tidy();
  if (others.length > 0) {
    const names = listText(others, PATHS_NAMED);
    await run.notice(
      'info',
      `Changed while the tests ran, left as they are, and not part of the change: ${names}.`,
    );
  }
  const change = await run.recordChange(tree.marks.start, tree.latest);
  if (change.files.length === 0) return change;
  await run.workspace.keepAsUndo(tree.marks.start);
  return { ...change, undo: tree.marks.start };
}

async function rollBack(run: Run): Promise<void> {
  await run.tree.restore(({ start }) => start);
  if ([...run.tree.touched].some(isManifest)) {
    await run.notice(
      'info',
      'A manifest or lockfile was restored. Checkpoints do not cover installed packages: install them again.',
    );
  }
}

/** Leaves the tree as the outcome requires, and ends the record. */
export async function close(run: Run, { outcome, reason, cause }: Ending): Promise<EventOf<'end'>> {
  const left = outcome === 'resolved' ? await handOver(run) : { files: [] };
  if (outcome !== 'resolved' && outcome !== 'waiting') await rollBack(run);
  dropStaleBuilds(run.inputs.root, [...run.tree.touched]);
  const resumable = outcome === 'waiting' || cause === 'outage';
  const end = await run.emit({ type: 'end', run: run.id, outcome, reason, cause, resumable, ...left });
  await run.workspace.hold(run.id, resumable);
  return end;
}
