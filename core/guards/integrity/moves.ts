// Where the files that a change deletes have gone.
import { posix } from 'node:path';
import type { Change, FileInChange } from '../../change/change';
import { ancestorsOf } from '../../git/names';
import { groupBy } from '../../group-by';
import { pairUp } from '../../pair-up';
import { isTestFile } from '../../testing/paths';

const nameOf = ({ path }: FileInChange) => posix.basename(path);
const contentOf = ({ before, after }: FileInChange) => (before ?? after)?.hash;
const isAdded = ({ before, ignored }: FileInChange) => !before && !ignored;

/** The folders that a path is in, innermost first, each with a slash at its end. The root is left out. */
export const foldersOf = (path: string) =>
  ancestorsOf(path)
    .map((folder) => `${folder}/`)
    .reverse();

/** Each folder of tests or of a package that is gone, with the new folder that holds its files. */
async function movedFolders({ before, after }: Change, gone: FileInChange[], added: FileInChange[]) {
  const moved = new Map<string, string>();
  // Data and settings that move alone leave their tests behind.
  const leading = gone.filter(
    ({ role, path }) => role === 'test' || role === 'manifest' || path.endsWith('.rs'),
  );
  const pairs = pairUp(leading, added, [(file) => nameOf(file) + contentOf(file), nameOf]);
  if (pairs.size === 0) return moved;
  const had = new Set((await before.paths()).flatMap(foldersOf));
  const has = new Set((await after.paths()).flatMap(foldersOf));
  for (const [{ path: from }, { path: to }] of pairs) {
    for (const folder of foldersOf(from).filter((one) => !has.has(one) && !moved.has(one))) {
      const inside = from.slice(folder.length);
      const other = to.slice(0, -inside.length);
      if (to.endsWith(`/${inside}`) && !had.has(other)) moved.set(folder, other);
    }
  }
  return moved;
}

/** Each deleted file that moved with its folder, or is Rust and moved as it was, with the file that it became. */
export async function movesIn(change: Change): Promise<Map<FileInChange, FileInChange>> {
  const [gone, added] = [change.files.filter(({ after }) => !after), change.files.filter(isAdded)];
  const folders = await movedFolders(change, gone, added);
  const byPath = new Map(added.map((file) => [file.path, file]));
  const rust = (files: FileInChange[]) => files.filter(({ path }) => path.endsWith('.rs'));
  const moves = pairUp(rust(gone), rust(added), [(file) => file.role + contentOf(file)]);
  for (const file of gone) {
    const folder = foldersOf(file.path).find((one) => folders.has(one));
    const moved = folder && byPath.get(folders.get(folder) + file.path.slice(folder.length));
    if (moved && moved.role === file.role) moves.set(file, moved);
  }
  return moves;
}

/** Tells where a test file went by itself: to a new file with its content or its name, that a runner would still find. */
export function singleMovesIn({ files }: Change): (file: FileInChange) => FileInChange | undefined {
  const kindOf = (file: FileInChange) => `${isTestFile(nameOf(file))} ${posix.extname(file.path)}`;
  const added = files.filter((file) => isAdded(file) && file.role === 'test');
  const keys = [contentOf, nameOf, () => ''].map(
    (part) => (file: FileInChange) => `${kindOf(file)} ${part(file)}`,
  );
  const indexes = keys.map((keyOf) => ({ keyOf, groups: groupBy(added, keyOf) }));
  return (file) => {
    if (file.role !== 'test') return undefined;
    const [byContent, byName, all] = indexes.map(({ keyOf, groups }) => groups.get(keyOf(file)));
    return byContent?.[0] ?? byName?.[0] ?? (all?.length === 1 ? all[0] : undefined);
  };
}
