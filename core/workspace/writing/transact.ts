import { Refusal } from '../../faults';
import type { Repository } from '../../git/repository';
import { blobName } from '../store/blobs';
import { recordName, treesOf, type CheckpointRecord, type PointOptions } from '../store/records';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import { apply, changesNothing, type Plan } from './apply';
import { Moved } from './journal';
import { needsRecovery } from './recover';

export interface Transaction<P> {
  /** The undo point to leave, if any. */
  point?: PointOptions;
  /** Throws Moved if it finds the present out of date. */
  plan(present: Tree): P | Promise<P>;
}

const TRIES = 3;

/** Saves the undo point, then makes the change. If the tree changes meanwhile, the change is planned again. */
export async function transact<P extends Plan>(
  session: Session,
  transaction: Transaction<P>,
): Promise<P & { undo?: string }> {
  const { store } = session;
  for (let tried = 1; ; tried++) {
    let undo: CheckpointRecord | undefined;
    try {
      const plan = await transaction.plan(await session.scan());
      if (changesNothing(plan)) return plan;
      await store.blobs.fetch(plan.differences.files.flatMap(({ after }) => after?.hash ?? []));
      undo = transaction.point && store.addPoint(plan.before, outcomeOf(plan), transaction.point);
      await apply(store, plan, flushUndo(store, undo, plan));
      return { ...plan, undo: undo?.id };
    } catch (error) {
      if (undo && !needsRecovery(store.folder)) store.records.remove(undo.id);
      if (!(error instanceof Moved)) throw error;
      if (tried === TRIES) throw new Refusal(`${error.message} Nothing was changed.`);
    }
  }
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

/** Gets the undo point onto the disk first, so that a power cut cannot lose it and keep the change. */
function flushUndo(store: Store, undo: CheckpointRecord | undefined, { differences }: Plan): Promise<void> {
  const displaced = differences.files.flatMap(({ before }) => before?.hash ?? []);
  const saved = undo ? [recordName(undo.id), ...treesOf(undo).map(blobName)] : [];
  return store.folder.flush([...saved, ...displaced.map(blobName)]);
}

/** What an operation has while it holds the lock. */
export interface Session {
  store: Store;
  repository(): Promise<Repository | undefined>;
  scan(run?: string): Promise<Tree>;
}
