import { Refusal } from '../../faults';
import { ancestorsOf } from '../../git/names';
import { Conflict } from '../conflict';
import { unsavedFiles } from '../editor';
import { differencesBetween } from '../store/compare';
import { checkPaths, derive, notCovered } from '../store/derive';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';
import type { FileEdit, NewFile } from '../types';
import { transact, type Session } from './transact';

export async function write(session: Session, edits: FileEdit[], label: string): Promise<string | undefined> {
  const { undo } = await transact(session, {
    point: { undoes: { kind: 'patch', label } },
    plan: (before) => ({
      before,
      differences: differencesBetween(before, edited(session.store, before, edits)),
    }),
  });
  return undo;
}

export async function checkWrite(session: Session, edits: FileEdit[]): Promise<void> {
  edited(session.store, await session.scan(), edits);
}

function edited(store: Store, present: Tree, edits: FileEdit[]): Tree {
  checkPaths(present, edits);
  const dirty = unsavedFiles(store.root);
  const unsaved = edits.map(({ path }) => path).filter((path) => dirty.has(path));
  if (unsaved.length > 0) throw new Conflict(unsaved, unsaved);
  for (const edit of edits) checkExpected(store, present, edit);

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

function checkExpected(store: Store, present: Tree, { path, expected }: FileEdit): void {
  // Stored as well as hashed, so that a diff or a restore need not ask git for it.
  if (present.files.get(path)?.hash === (expected ? store.blobs.put(expected) : undefined)) return;
  throw new Refusal(`${path} has changed since the edit was made from it. Nothing was changed.`);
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
