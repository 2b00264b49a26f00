import { carry } from '../workspace/carry';
import type { SnapshotOptions, Workspace } from '../workspace/types';

/** Checkpoints that hold only what the user and the run's patches did, never what the tests wrote. */
export interface Marks {
  /** The tree as the run found it. */
  start: string;
  /** `start` with the attempts kept so far. */
  step: string;
  /** `step` with the attempt being judged. */
  candidate?: string;
}

/** Puts held work onto today's tree, and gives its new marks. Throws a Refusal, with the tree unchanged, if it does not fit. */
export async function carryMarks(workspace: Workspace, held: Marks, labels: SnapshotOptions): Promise<Marks> {
  const start = (await workspace.snapshot(labels)).id;
  const onto = async (present: string, from: string, to: string) =>
    from === to ? present : (await carry(workspace, { from, to }, { ...labels, present })).after;
  const step = await onto(start, held.start, held.step);
  try {
    return { start, step, candidate: held.candidate && (await onto(step, held.step, held.candidate)) };
  } catch (error) {
    if (step !== start) await workspace.restore(start, { present: step, force: true });
    throw error;
  }
}
