// Looks up paths in a commit, and in its submodules at the commits that it names. Each folder is read once.
import { join } from 'node:path';
import { childOf, decodePath, existsIn, nameOf, parentOf } from '../git/names';
import { oncePer } from '../remember';
import type { FileVersion } from '../workspace/types';
import { GitObjects, LINK, SUBMODULE, type Entry } from './git-objects';

const FOLDER = '40000';
const isFile = ({ mode }: Entry) => mode === LINK || mode.startsWith('100');

/** `owner` is the repository that has the folder's objects. */
type Folder = { owner: GitObjects; entries: Map<string, Entry> };

/** Each entry of a tree is a mode, a space, a name, a zero byte and the bytes of a hash. */
async function readFolder(owner: GitObjects, hash: string): Promise<Folder> {
  const tree = await owner.peek({ hash: `${hash}^{tree}` });
  const entries = new Map<string, Entry>();
  for (let at = 0; at < tree.length;) {
    const [space, zero] = [tree.indexOf(' ', at), tree.indexOf(0, at)];
    const mode = tree.toString('latin1', at, space).replace(/^0/, '');
    at = zero + 1 + hash.length / 2;
    entries.set(decodePath(tree, space + 1, zero), { mode, hash: tree.toString('hex', zero + 1, at) });
  }
  return { owner, entries };
}

export function treeOf(objects: GitObjects, commit: string) {
  /** Undefined within a submodule that is not checked out, or lacks its commit. */
  const folderAt = oncePer(async (path: string): Promise<Folder | undefined> => {
    if (path === '') return readFolder(objects, commit);
    const parent = await folderAt(parentOf(path));
    const entry = parent?.entries.get(nameOf(path));
    if (parent && entry?.mode === FOLDER) return readFolder(parent.owner, entry.hash);
    if (entry?.mode !== SUBMODULE) return parent && { ...parent, entries: new Map() };
    const inner = new GitObjects(join(objects.top, path));
    const hasCommit = existsIn(inner.top)('.git') && (await inner.answer('cat-file', '-t', entry.hash));
    return hasCommit ? readFolder(inner, entry.hash) : undefined;
  });
  const entryAt = async (path: string) => (await folderAt(parentOf(path)))?.entries.get(nameOf(path));
  return {
    entryAt,
    async version(path: string): Promise<FileVersion | undefined> {
      const [folder, entry] = [await folderAt(parentOf(path)), await entryAt(path)];
      if (!folder || !entry || !isFile(entry)) return undefined;
      const file = [{ path, before: entry }];
      const found = folder.owner === objects ? objects.changesOf(file) : objects.borrow(folder.owner, file);
      return (await found)[0]?.before;
    },
    async filesIn(path: string): Promise<string[] | undefined> {
      const entries = (await folderAt(path))?.entries;
      return entries && [...entries].flatMap(([name, entry]) => (isFile(entry) ? childOf(path, name) : []));
    },
  };
}
