import { Conflict } from '../conflict';
import { unsavedFiles } from '../editor';
import { differencesBetween } from '../store/compare';
import { merge } from '../store/merge';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { CarryOptions, Span } from '../types';
import { withDisplaced } from './displaced';
import { transact, type Session } from './transact';

export async function carry(session: Session, span: Span, { lines, partly, run, undoes }: CarryOptions) {
  const { store } = session;
  const [from, to] = [store.treeOf(span.from), store.treeOf(span.to)];
  const { undo, conflicts } = await transact(session, {
    point: undoes && { undoes, run },
    plan: (present) => planCarry(store, { from, to, present }, { lines, mayStay: () => partly === true }),
  });
  return { undo, conflicts };
}

/** Throws a Conflict for the conflicting files, other than those that may stay as they are. */
export async function planCarry(
  store: Store,
  { from, to, present }: { from: Tree; to: Tree; present: Tree },
  { lines, mayStay }: { lines?: boolean; mayStay: (path: string) => boolean },
) {
  const paths = differencesBetween(from, to).files.map(({ path }) => path);
  const before = withDisplaced(store, present, from, paths);
  const locked = unsavedFiles(store.root);
  const { tree, conflicts } = await merge(store, { from, to, onto: before }, { lines, locked });
  const fatal = conflicts.filter((path) => !mayStay(path));
  const unsaved = fatal.filter((path) => locked.has(path));
  if (fatal.length > 0) throw new Conflict(fatal, unsaved);
  return { before, differences: differencesBetween(before, tree), conflicts };
}
