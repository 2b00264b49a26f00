import { Refusal } from '../../faults';
import { ancestorsOf, parentOf } from '../../git/names';
import { unsavedFiles } from '../editor';
import type { Session } from './session';
import { PERMISSIONS } from '../store/base';
import { dropEmptied, differencesBetween } from '../store/compare';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { FileEdit, SnapshotOptions } from '../types';
import { Moved } from './journal';
import { unsavedRefusal } from './restore';
import { transact } from './transact';

const ON_WINDOWS = process.platform === 'win32';
/** A folder with this bit hands its group, and the bit, to new folders. */
const SET_GROUP = 0o2000;

export async function write(
  session: Session,
  edits: FileEdit[],
  options: SnapshotOptions & { present?: string },
) {
  const { store } = session;
  const paths = edits.map(({ path }) => path);
  checkPaths(store, paths);
  const { undoId, after } = await transact(session, {
    present: options.present,
    paths,
    undo: { label: options.label ?? 'Before applying a patch', run: options.run },
    plan(present, isFresh) {
      for (const edit of edits) checkExpected(store, present, edit, isFresh);
      const tree = edited(store, present, edits);
      // Stored first, since a full disk must not fail a write that has already happened.
      const record = store.add(tree, { run: options.run, origin: options.origin ?? 'run' });
      return Promise.resolve({
        undo: present,
        differences: differencesBetween(present, tree),
        after: record.id,
      });
    },
  });
  return { undo: undoId, after };
}

export async function checkWrite(session: Session, edits: FileEdit[]): Promise<void> {
  const { store } = session;
  checkPaths(
    store,
    edits.map(({ path }) => path),
  );
  const present = await session.scan();
  for (const edit of edits) checkExpected(store, present, edit, true);
  edited(store, present, edits);
}

function checkPaths(store: Store, paths: string[]): void {
  checkNames(paths);
  const dirty = unsavedFiles(store.root);
  if (paths.some((path) => dirty.has(path))) throw unsavedRefusal(paths.filter((path) => dirty.has(path)));
}

function checkNames(paths: string[]): void {
  const seen = new Set<string>();
  for (const path of paths) {
    const isStrange = path.includes('\0') || (ON_WINDOWS && /[\\:]/.test(path));
    if (isStrange || path.split('/').some((name) => /^(\.{0,2}|\.git[. ]*|git~1)$/i.test(name))) {
      throw new Refusal(`${path} is not a path inside the workspace.`);
    }
    if (seen.has(path)) throw new Refusal(`${path} is edited twice.`);
    seen.add(path);
  }
}

function uncovered(path: string): Refusal {
  return new Refusal(
    `${path} is in an ignored folder, too large or unreadable. Checkpoints do not cover it, so an edit could not be undone.`,
  );
}

function checkExpected(store: Store, present: Tree, { path, expected }: FileEdit, isFresh: boolean): void {
  if (present.isUncovered(path)) throw uncovered(path);
  // Stored as well as hashed, so that a diff or a restore need not ask git for it.
  if (present.files.get(path)?.hash === (expected ? store.blobs.put(expected) : undefined)) return;
  throw isFresh
    ? new Refusal(`${path} has changed since the edit was made from it. Nothing was changed.`)
    : new Moved(path);
}

function edited(store: Store, present: Tree, edits: FileEdit[]): Tree {
  const tree = present.copy();
  const deleted = edits.filter(({ bytes }) => !bytes).map(({ path }) => path);
  const needed = new Set(edits.filter(({ bytes }) => bytes).flatMap(({ path }) => ancestorsOf(path)));
  for (const path of deleted) tree.files.set(path, undefined);
  dropEmptied(tree, deleted, (folder) => needed.has(folder));

  const umask = process.umask();
  for (const { path, bytes, mode } of edits) {
    if (!bytes) continue;
    const before = present.files.get(path);
    if (before?.type === 'symlink') throw new Refusal(`${path} is a symbolic link.`);
    if (tree.folders.has(path)) throw new Refusal(`${path} is a folder.`);
    for (const folder of ancestorsOf(path)) {
      if (tree.files.has(folder)) throw new Refusal(`${path} cannot be made: ${folder} is not a folder.`);
      if (tree.folders.has(folder)) continue;
      const inherited = (tree.folders.get(parentOf(folder)) ?? 0) & SET_GROUP;
      tree.folders.set(folder, ON_WINDOWS ? 0o666 : (0o777 & ~umask) | inherited);
    }
    // Windows has no modes to set, and would report others than those asked for.
    const wanted = (ON_WINDOWS ? undefined : mode) ?? before?.mode ?? 0o666 & ~umask;
    tree.files.set(path, {
      hash: store.blobs.put(bytes),
      mode: wanted & PERMISSIONS,
      type: 'file',
      size: bytes.length,
    });
  }

  const rules = [present, tree].map((each) => store.ignoresOf(each));
  for (const folder of needed) {
    if (!present.folders.has(folder) && rules.every((ignores) => ignores.folder(folder)))
      throw uncovered(folder);
  }
  return tree;
}
