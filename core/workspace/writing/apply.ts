// Changes the tree entirely or not at all. All that needs space is written beside its place first; what
// follows is renames, each of which the journal can take back.
import { linkSync, mkdirSync, rmdirSync, unlinkSync } from 'node:fs';
import { ABSENT, DENIED, statIfThere, unless } from '../../disk';
import { ancestorsOf, onDisk, parentOf } from '../../git/names';
import { modeOf } from '../store/base';
import type { Differences } from '../store/compare';
import { randomName } from '../store/folder';
import type { Store } from '../store/store';
import { sameVersion, type Tree } from '../store/tree';
import { lockIndex } from './index-lock';
import {
  Moved,
  journalName,
  move,
  WRITABLE,
  giveOwner,
  materialise,
  setMode,
  spare,
  versionAt,
  type Journal,
  type Stage,
} from './journal';
import { recover } from './recover';
import type { Restaging } from './restage';

export interface Plan {
  /** The present tree, extended to cover all that the change replaces. */
  before: Tree;
  differences: Differences;
  restaging?: Restaging;
}

export function changesNothing({ differences, restaging }: Plan): boolean {
  return differences.files.length === 0 && differences.folders.length === 0 && !restaging;
}

/** The new versions must have been fetched. No name of the tree is touched until `undoSaved` has settled. */
export async function apply(
  store: Store,
  { before, differences, restaging }: Plan,
  undoSaved: Promise<void>,
): Promise<void> {
  const { folder, root } = store;
  const journal = journalOf(before, differences, restaging);
  const advance = (from: Stage, to: Stage) =>
    move(folder.path(journalName(from)), folder.path(journalName(to)));
  folder.write(journalName('preparing'), JSON.stringify(journal));
  try {
    openFolders(root, journal);
    prepareFiles(store, journal);
    await undoSaved;
    if (restaging) lockIndex(journal.token, restaging);
    advance('preparing', 'changing');
    removeNames(store, journal);
    placeNames(store, journal);
    advance('changing', 'done');
  } finally {
    // The same code ends a change that went well, one that failed, and one whose process was killed.
    await recover(store, { wasCutShort: false });
  }
}

function journalOf(present: Tree, differences: Differences, restaging: Restaging | undefined): Journal {
  const folders = new Map(differences.folders.map((difference) => [difference.path, difference]));
  const changed = [...differences.files, ...differences.folders];
  for (const path of new Set(['', ...changed.flatMap((difference) => ancestorsOf(difference.path))])) {
    const mode = present.folders.get(path);
    if (!folders.has(path)) folders.set(path, { path, before: mode, after: mode });
  }
  const lasts = (path: string) =>
    folders.get(path)?.before !== undefined && folders.get(path)?.after !== undefined;
  return {
    token: randomName(),
    files: differences.files.map((difference) => ({
      ...difference,
      near: ancestorsOf(difference.path).findLast(lasts) ?? '',
    })),
    folders: [...folders.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
    git: restaging && { gitDir: restaging.gitDir, merge: restaging.merge },
  };
}

/**
 * Makes the folders writable. Also checks that none has become a link, through which a write would leave the
 * workspace.
 */
function openFolders(root: string, journal: Journal): void {
  for (const { path, before } of journal.folders) {
    if (before === undefined) continue;
    const stats = statIfThere(onDisk(root, path));
    if (!stats?.isDirectory() || modeOf(stats) !== before) throw new Moved(path);
    if ((before & WRITABLE) !== WRITABLE) setMode(onDisk(root, path), before | WRITABLE);
  }
}

function prepareFiles(store: Store, journal: Journal): void {
  journal.files.forEach(({ path, before, after, near }, entry) => {
    if (!after) return;
    const like = statIfThere(onDisk(store.root, before ? path : near));
    materialise(store, after, spare(store.root, journal, entry, 'new'), like);
  });
}

function removeNames(store: Store, journal: Journal): void {
  const { root } = store;
  journal.files.forEach(({ path, before, after }, entry) => {
    if (!before || after) return;
    if (!sameVersion(versionAt(store, path), before)) throw new Moved(path);
    move(onDisk(root, path), spare(root, journal, entry, 'old'));
  });
  for (const { path, after } of journal.folders.toReversed()) {
    // A folder stays if it holds something that is not covered, or that has only just appeared.
    if (after === undefined) unless(['ENOTEMPTY', 'EEXIST', 'EBUSY'], () => rmdirSync(onDisk(root, path)));
  }
}

function placeNames(store: Store, journal: Journal): void {
  const { root } = store;
  for (const { path, before, after } of journal.folders) {
    if (before !== undefined || after === undefined) continue;
    makeRoom(root, path);
    mkdirSync(onDisk(root, path), after | WRITABLE);
    giveOwner(onDisk(root, path), statIfThere(onDisk(root, parentOf(path))));
  }
  journal.files.forEach(({ path, before, after }, entry) => {
    if (!after) return;
    const location = onDisk(root, path);
    if (!before) makeRoom(root, path);
    else if (!sameVersion(versionAt(store, path), before)) throw new Moved(path);
    // A hard link to the old file lets a rollback work on a full disk. Without hard links, the store has its bytes.
    else
      unless([...ABSENT, ...DENIED, 'ENOTSUP', 'ENOSYS', 'EMLINK'], () =>
        linkSync(location, spare(root, journal, entry, 'old')),
      );
    // Windows renames nothing over a read-only file.
    if (before?.type === 'file' && process.platform === 'win32') setMode(location, before.mode | WRITABLE);
    move(spare(root, journal, entry, 'new'), location);
  });
}

/**
 * Removes a pipe or a socket that is in the way, since it holds no data. Anything else means that the tree has
 * moved.
 */
function makeRoom(root: string, path: string): void {
  const stats = statIfThere(onDisk(root, path));
  if (!stats) return;
  if (!stats.isFIFO() && !stats.isSocket()) throw new Moved(path);
  unlinkSync(onDisk(root, path));
}
