import { Refusal } from '../../faults';
import { ancestorsOf } from '../../git/names';
import { unsavedFiles } from '../editor';
import { differencesBetween } from '../store/compare';
import { checkPaths, derive, notCovered } from '../store/derive';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { FileEdit, NewFile, WriteOptions } from '../types';
import { Moved } from './journal';
import { unsavedRefusal } from './restore';
import type { Session } from './session';
import { transact } from './transact';

export async function write(session: Session, edits: FileEdit[], options: WriteOptions) {
  const { store } = session;
  const { undo, after } = await transact(session, {
    present: options.present,
    paths: edits.map(({ path }) => path),
    point: { undoes: { kind: 'patch', label: options.label ?? 'applying a patch' } },
    plan(before, isFresh) {
      const tree = edited(store, before, edits, isFresh);
      // Stored first, since a full disk must not fail a write that has already happened.
      const record = store.add(tree, { run: options.run, origin: 'run' });
      return Promise.resolve({ before, differences: differencesBetween(before, tree), after: record.id });
    },
  });
  return { undo, after };
}

export async function checkWrite(session: Session, edits: FileEdit[]): Promise<void> {
  edited(session.store, await session.scan(), edits, true);
}

function edited(store: Store, present: Tree, edits: FileEdit[], isFresh: boolean): Tree {
  checkPaths(present, edits);
  const dirty = unsavedFiles(store.root);
  const unsaved = edits.map(({ path }) => path).filter((path) => dirty.has(path));
  if (unsaved.length > 0) throw unsavedRefusal(unsaved);
  for (const edit of edits) checkExpected(store, present, edit, isFresh);

  const files = edits.map((edit) => newFileOf(present, edit));
  const written = files.filter(({ content }) => content).map(({ path }) => path);
  const deletions = files.filter(({ content }) => !content);
  checkRoom(derive(store, present, deletions), written);
  const tree = derive(store, present, files);
  const rules = [present, tree].map((each) => store.ignoresOf(each));
  for (const folder of new Set(written.flatMap(ancestorsOf))) {
    if (!present.folders.has(folder) && rules.every((ignores) => ignores.folder(folder)))
      throw notCovered(folder);
  }
  return tree;
}

function checkExpected(store: Store, present: Tree, { path, expected }: FileEdit, isFresh: boolean): void {
  // Stored as well as hashed, so that a diff or a restore need not ask git for it.
  if (present.files.get(path)?.hash === (expected ? store.blobs.put(expected) : undefined)) return;
  throw isFresh
    ? new Refusal(`${path} has changed since the edit was made from it. Nothing was changed.`)
    : new Moved(path);
}

function newFileOf(present: Tree, { path, bytes, mode }: FileEdit): NewFile {
  // Windows has no modes to set, and would report others than those asked for.
  const asked = process.platform === 'win32' ? undefined : mode;
  const wanted = asked ?? present.files.get(path)?.mode ?? 0o666 & ~process.umask();
  return { path, content: bytes && { bytes, mode: wanted, type: 'file' } };
}

/** A patch replaces nothing that it does not name. */
function checkRoom(tree: Tree, paths: string[]): void {
  for (const path of paths) {
    if (tree.files.get(path)?.type === 'symlink') throw new Refusal(`${path} is a symbolic link.`);
    if (tree.folders.has(path)) throw new Refusal(`${path} is a folder.`);
    const file = ancestorsOf(path).find((folder) => tree.files.has(folder));
    if (file) throw new Refusal(`${path} cannot be made: ${file} is not a folder.`);
  }
}
