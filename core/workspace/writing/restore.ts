import { Fault, Refusal } from '../../faults';
import { isWithin } from '../../git/names';
import { unsavedFiles } from '../editor';
import type { Session } from './session';
import { differencesBetween, withSelfIgnoring } from '../store/compare';
import { changesOf, gapNames } from '../store/describe';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { RestoreOptions, Restored } from '../types';
import { lockOf } from './index-lock';
import { gitDifferences, planStaging, type Restaging } from './restage';
import { transact } from './transact';
import { withDisplaced } from './displaced';

export async function restore(session: Session, id: string, options: RestoreOptions): Promise<Restored> {
  const { store } = session;
  const target = store.treeOf(id);
  const paths = options.paths?.map((path) => path.replace(/\/+$/, '').replace(/^\.(\/|$)/, ''));
  const done = await transact(session, {
    present: options.present,
    strict: options.strict,
    undo: { label: `Before restoring ${id}` },
    async plan(present) {
      if (paths) checkPaths(paths, present, target, id);
      else if (!options.force && gitDifferences(present.git, target.git).head) throw new HeadMoved(id);
      const reach = paths && !options.strict ? withSelfIgnoring(present, target, paths) : paths;
      const undo = withDisplaced(store, present, target, reach);
      if (options.strict && undo !== present)
        throw new Refusal('Files that checkpoints do not cover are in the way.');
      const { differences, unsaved } = await planFiles(
        store,
        undo,
        reach ? await store.graft(undo, target, reach) : target,
      );
      if (options.strict && unsaved.length > 0) throw unsavedRefusal(unsaved);
      const staging = paths ? 'unchanged' : await planGit(session, undo, target, options);
      return {
        undo,
        differences,
        unsaved,
        staging,
        restaging: typeof staging === 'object' ? staging : undefined,
      };
    },
  });
  const reversed = done.differences.files.map(({ path, before, after }) => ({
    path,
    before: after,
    after: before,
  }));
  const isChosen = (path: string) => !paths || isWithin(path, new Set(paths));
  const isGone = (path: string) => !done.undo.has(path) && !done.undo.isUncovered(path);
  return {
    undo: done.undoId,
    changes: changesOf(store, target, reversed),
    unsaved: done.unsaved,
    left: gapNames(done.undo, (path) => isChosen(path) && !target.isUncovered(path)),
    gone: gapNames(target, (path) => isChosen(path) && isGone(path)),
    staging: typeof done.staging === 'object' ? 'restored' : done.staging,
  };
}

export class HeadMoved extends Refusal {
  constructor(id: string) {
    super(
      `HEAD has moved since checkpoint ${id}, so nothing was changed. With --force, the files and the staging area come back, and every branch and commit stays as it is.`,
    );
  }
}

export function unsavedRefusal(paths: string[]): Refusal {
  return new Refusal(
    `An editor holds unsaved changes to ${paths.join(', ')}. Save or revert them, then try again.`,
  );
}

function checkPaths(paths: string[], present: Tree, target: Tree, id: string): void {
  for (const path of paths) {
    if (target.isUncovered(path))
      throw new Refusal(`Checkpoint ${id} does not cover ${path}, so nothing was changed.`);
    if (!target.has(path) && !present.has(path) && !present.isUncovered(path)) {
      throw new Fault(`There is no ${path}, in checkpoint ${id} or now.`);
    }
  }
}

async function planFiles(store: Store, present: Tree, target: Tree) {
  const differences = differencesBetween(present, target);
  const dirty = unsavedFiles(store.root);
  const unsaved = differences.files.map(({ path }) => path).filter((path) => dirty.has(path));
  if (unsaved.length === 0) return { differences, unsaved };
  return { differences: differencesBetween(present, await store.graft(target, present, unsaved)), unsaved };
}

async function planGit(
  session: Session,
  present: Tree,
  target: Tree,
  { force }: RestoreOptions,
): Promise<Restaging | 'unchanged' | 'locked'> {
  if (!present.git || !target.git || !gitDifferences(present.git, target.git).staging) return 'unchanged';
  const repository = await session.repository();
  if (!repository) return 'unchanged';
  const staging = await planStaging(session.store, repository, { present: present.git, target: target.git });
  if (staging !== 'locked' || force) return staging;
  throw new Refusal(
    `${lockOf(repository.gitDir)} exists, so nothing was changed. Wait for git to finish, or delete that file if no git is running. With --force, only the files come back.`,
  );
}
