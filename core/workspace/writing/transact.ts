import { Refusal } from '../../faults';
import type { Session } from './session';
import { blobName } from '../store/blobs';
import { recordName, type CheckpointRecord } from '../store/records';
import type { Tree } from '../store/tree';
import type { SnapshotOptions } from '../types';
import { apply, type Plan } from './apply';
import { Moved } from './journal';
import { needsRecovery } from './recover';

export interface Transaction<P> {
  /** A checkpoint to take for the present, in place of a scan. */
  present?: string;
  undo: SnapshotOptions;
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

/** Saves the undo, then makes the change. Whatever has changed since the present was taken joins the undo. */
export async function transact<P extends Plan>(
  session: Session,
  transaction: Transaction<P>,
): Promise<P & { undoId: string }> {
  const { store } = session;
  const given = transaction.present === undefined ? undefined : store.records.get(transaction.present);
  const options = { ...transaction.undo, run: transaction.undo.run ?? given?.run };
  let present = given ? store.tree(given.tree) : await session.scan(options.run);
  for (let tried = 1; ; tried++) {
    let plan: P | undefined;
    let undo: CheckpointRecord | undefined;
    try {
      plan = await transaction.plan(present, !given || tried > 1);
      undo = saveUndo(session, plan.undo, given, options);
      await apply(store, plan, flushUndo(session, undo, plan));
      return { ...plan, undoId: undo.id };
    } catch (error) {
      if (undo && undo.id !== given?.id && !needsRecovery(store.folder)) store.records.remove(undo.id);
      if (!(error instanceof Moved)) throw error;
      if (tried === TRIES || transaction.strict) throw new Refusal(`${error.message} Nothing was changed.`);
      const fresh = await session.scan(options.run);
      const planned = plan?.differences.files.map(({ path }) => path) ?? [];
      const stale = [
        ...planned,
        ...(transaction.paths ?? []),
        ...(error.path === undefined ? [] : [error.path]),
      ];
      // Only what the change touches is taken from the new scan: other recent work is not the caller's to undo.
      present = given ? await store.graft(present, fresh, stale) : fresh;
      if (given && error.path === undefined) present.git = fresh.git;
    }
  }
}

function saveUndo(
  { store }: Session,
  tree: Tree,
  given: CheckpointRecord | undefined,
  options: SnapshotOptions,
): CheckpointRecord {
  const hash = store.putTree(tree);
  const record = given?.tree === hash ? given : store.records.add(hash, { ...options, origin: 'undo' });
  if (record === given) store.records.keepAsUndo(record);
  return record;
}

/** So that a power cut cannot take the undo and leave the change. */
function flushUndo({ store }: Session, undo: CheckpointRecord, { differences }: Plan): Promise<void> {
  const displaced = differences.files.flatMap(({ before }) => before?.hash ?? []).slice(0, MOST_FLUSHES);
  return store.folder.flush([recordName(undo.id), ...[undo.tree, ...displaced].map(blobName)]);
}
