import { Refusal } from '../../faults';
import { partsOfHead } from '../../git/head';
import { unmergedFiles } from '../../git/listings';
import { Conflict } from '../conflict';
import { differencesBetween } from '../store/compare';
import { sparing } from '../store/databases';
import { changesOf, gapNames } from '../store/describe';
import type { CheckpointRecord } from '../store/records';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { UndoNote, UndoOptions, Undone } from '../types';
import { planCarry } from './carry';
import { STAGING_STAYS, gitDifferences, planStaging } from './restage';
import { transact, type Session } from './transact';

/** Takes back the change of an undo point, and nothing done since. */
export async function undo(
  session: Session,
  id: string,
  { target, keep = [] }: UndoOptions,
): Promise<Undone> {
  const { store } = session;
  const point = store.records.get(id);
  const { undoes, after } = point;
  if (!undoes || !after)
    throw new Refusal(
      `Checkpoint ${id} is no undo point. \`gatehouse checkpoint restore ${id}\` brings it back whole.`,
    );

  const [from, earlier] = [store.tree(after), target ? store.treeOf(target) : store.tree(point.tree)];
  // A turn holds all that changed while it lasted. Anything else holds only what it wrote itself.
  const { spared, paths } =
    undoes.kind === 'turn' ? sparing(store, from, earlier) : { spared: [], paths: [] };
  const to = await store.graft(earlier, from, [...paths, ...keep]);
  const rules = [from, to].map((tree) => store.ignoresOf(tree));
  // A conflict in an ignored file, such as a cache, does not refuse the undo.
  const mayStay = (path: string) => rules.every((ignores) => ignores.file(path));

  const done = await transact(session, {
    point: { undoes: { kind: 'undo', label: reversed(undoes) }, reverses: id },
    async plan(present) {
      const plan = await planCarry(store, { from, to, present }, { lines: true, mayStay });
      const here = new Set([...plan.differences.files.map(({ path }) => path), ...plan.conflicts]);
      const branch = !point.takenBack && (await branchWithRest(store, { from, to, present }, here));
      if (branch)
        throw new Refusal(
          `Could not undo ${undoes.label}. Its change is on ${branch}, which is not checked out. Nothing was changed. Switch back, or name an earlier undo point from \`gatehouse checkpoint list\`.`,
        );
      const restages = undoes.kind !== 'run' && mayRestage(from, to, present);
      return { ...plan, ...(restages ? await planStaging(session, present, to) : STAGING_STAYS) };
    },
  }).catch((error: unknown) => {
    throw point.takenBack && error instanceof Conflict ? alreadyUndone(undoes) : error;
  });
  // A change that was undone can be undone again if it has come back, as from a stash.
  if (point.takenBack && !done.undo) throw alreadyUndone(undoes);
  markTakenBack(store, point);
  const isNew = (path: string) => done.before.gaps.has(path) && !earlier.isUncovered(path);
  const isGone = (path: string) =>
    [from, done.before].every((tree) => !tree.has(path) && !tree.isUncovered(path));
  return {
    undoes,
    undo: done.undo,
    changes: changesOf(store, done.before, done.differences.files),
    left: [...new Set([...spared, ...done.conflicts, ...gapNames(from, isNew)])].sort(),
    gone: gapNames(earlier, isGone),
    staging: done.restaging ? 'restored' : 'unchanged',
  };
}

/** The branch that the change was made on, if that is not checked out and has commits to files that are not `here`. */
async function branchWithRest(
  store: Store,
  trees: Record<'from' | 'to' | 'present', Tree>,
  here: Set<string>,
) {
  const { from, to, present } = trees;
  const [then, now] = [from, present].map(({ git }) => partsOfHead(git?.head ?? '').branch);
  if (!then || then === now) return undefined;
  const there = new Set(await unmergedFiles(store.root, then));
  const hasRest = differencesBetween(from, to).files.some(({ path }) => there.has(path) && !here.has(path));
  return hasRest ? then.replace('refs/heads/', '') : undefined;
}

function alreadyUndone({ label }: UndoNote): Refusal {
  return new Refusal(`Already undone: ${label}.`);
}

function reversed({ kind, label }: UndoNote): string {
  if (kind !== 'undo') return `undoing ${label}`;
  return label.replace(/^(un|re)/, (prefix) => (prefix === 'un' ? 're' : 'un'));
}

/**
 * The staging area is put back only if neither it nor HEAD has moved since. Otherwise it would stage a revert of a
 * commit.
 */
function mayRestage(from: Tree, to: Tree, present: Tree): boolean {
  const [own, since] = [gitDifferences(to.git, from.git), gitDifferences(from.git, present.git)];
  return own.staging && !own.head && !since.staging && !since.head;
}

/** Marks the point as taken back. If it is itself an undo, the point that it undid is in force again, and so on. */
function markTakenBack({ records }: Store, point: CheckpointRecord): void {
  let takenBack = true;
  for (let each: CheckpointRecord | undefined = point; each; takenBack = !takenBack) {
    records.save({ ...each, takenBack });
    each = each.reverses === undefined ? undefined : records.find(each.reverses);
  }
}
