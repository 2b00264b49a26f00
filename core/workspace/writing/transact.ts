import { Refusal } from '../../faults';
import { blobName } from '../store/blobs';
import { recordName, treesOf, type CheckpointRecord, type PointOptions } from '../store/records';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import { apply, changesNothing, type Plan } from './apply';
import { Moved } from './journal';
import { needsRecovery } from './recover';
import type { Session } from './session';

export interface Transaction<P> {
  /** A checkpoint to take for the present, in place of a scan. It becomes the undo. */
  present?: string;
  /** The undo point to leave, if any. */
  point?: PointOptions;
  /** Paths to look at again if the present turns out to be out of date, besides those of the plan. */
  paths?: string[];
  /** Throws Moved if it finds the present out of date. */
  plan(present: Tree, isFresh: boolean): Promise<P>;
  /** Refuse, rather than plan again, when the present is out of date. */
  strict?: boolean;
}

const TRIES = 3;
/** Each is an open file, and on some systems a wait for the drive. */
const MOST_FLUSHES = 64;

/** Saves the undo point, then makes the change. If the tree changes meanwhile, the change is planned again. */
export async function transact<P extends Plan>(
  session: Session,
  transaction: Transaction<P>,
): Promise<P & { undo?: string }> {
  const { store } = session;
  const given = transaction.present === undefined ? undefined : store.records.get(transaction.present);
  let present = given ? store.tree(given.tree) : await session.scan();
  for (let tried = 1; ; tried++) {
    let plan: P | undefined;
    let undo: CheckpointRecord | undefined;
    try {
      plan = await transaction.plan(present, !given || tried > 1);
      if (given) undo = keepAsUndo(store, plan.before, given);
      if (changesNothing(plan)) return { ...plan, undo: undo?.id };
      await store.blobs.fetch(plan.differences.files.flatMap(({ after }) => after?.hash ?? []));
      undo ??= transaction.point && store.addPoint(plan.before, outcomeOf(plan), transaction.point);
      await apply(store, plan, flushUndo(store, undo, plan));
      return { ...plan, undo: undo?.id };
    } catch (error) {
      if (undo && undo.id !== given?.id && !needsRecovery(store.folder)) store.records.remove(undo.id);
      if (!(error instanceof Moved)) throw error;
      if (tried === TRIES || transaction.strict) throw new Refusal(`${error.message} Nothing was changed.`);
      const fresh = await session.scan(given?.run);
      const planned = plan?.differences.files.map(({ path }) => path) ?? [];
      const stale = [
        ...planned,
        ...(transaction.paths ?? []),
        ...(error.path === undefined ? [] : [error.path]),
      ];
      // Only what the change touches is taken from the new scan: other recent work is not the caller's to undo.
      present = given ? (await store.graft(present, fresh, stale)).copy() : fresh;
      if (given && error.path === undefined) present.git = fresh.git;
    }
  }
}

function keepAsUndo(store: Store, tree: Tree, given: CheckpointRecord): CheckpointRecord {
  const hash = store.putTree(tree);
  if (given.tree !== hash) return store.records.add(hash, { run: given.run, origin: 'undo' });
  store.records.keepAsUndo(given);
  return given;
}

/** The tree as the plan leaves it. */
function outcomeOf({ before, differences, restaging }: Plan): Tree {
  const tree = before.copy();
  for (const { path, after } of differences.files) tree.files.set(path, after);
  for (const { path, after } of differences.folders) tree.folders.set(path, after);
  if (tree.git && restaging)
    tree.git = { ...tree.git, staging: restaging.staging, merge: restaging.merge ?? tree.git.merge };
  return tree;
}

/** So that a power cut cannot take the undo and leave the change. */
function flushUndo(store: Store, undo: CheckpointRecord | undefined, { differences }: Plan): Promise<void> {
  const displaced = differences.files.flatMap(({ before }) => before?.hash ?? []).slice(0, MOST_FLUSHES);
  const saved = undo ? [recordName(undo.id), ...treesOf(undo).map(blobName)] : [];
  return store.folder.flush([...saved, ...displaced.map(blobName)]);
}
