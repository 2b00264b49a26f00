// A running program may be writing to a database or a log, and a database's files are only of use together.
import { ancestorsOf, childOf, nameOf } from '../../git/names';
import { isFolderGap } from './base';
import { allDifferences } from './compare';
import type { Store } from './store';
import type { Tree } from './tree';

/** What SQLite and DuckDB add to a database's name for the files beside it. */
const COMPANIONS = ['-wal', '-shm', '-journal', '.wal'];
/** PostgreSQL, MySQL, MongoDB, LMDB, and LevelDB or RocksDB each fill a folder, which these files mark. */
const MARKERS = [['PG_VERSION'], ['ibdata1'], ['WiredTiger'], ['data.mdb'], ['CURRENT', 'LOCK']];
const DATABASE = /\.(db3?|s3db|sqlite3?|duckdb|mdb|accdb|rdb|aof|realm)$/i;
const LOG = /(\.log([.-][\d.-]+)?(\.gz)?|(^|\/)(nohup\.out|logs?\/.*))$/i;
const SQLITE_HEADER = 'SQLite format 3\0';

/** The names of a database's files, given any one of them. The database itself comes first. */
export function familyOf(path: string): [string, ...string[]] {
  const suffix = COMPANIONS.find((each) => path.endsWith(each) && nameOf(path) !== each);
  const main = suffix ? path.slice(0, -suffix.length) : path;
  return [main, ...COMPANIONS.map((each) => main + each)];
}

/** Whether a file was at the path, but is not covered. */
export function isUncoveredFile(tree: Tree, path: string): boolean {
  const gap = tree.gaps.get(path);
  return gap !== undefined && !isFolderGap(gap);
}

export interface Sparing {
  /** The databases and logs that are to stay as they are: files, and folders with a final slash. */
  spared: string[];
  /** The paths to leave alone for that. */
  paths: string[];
}

/**
 * What going from one tree to the other must leave alone: an ignored database or log that is there and is not
 * named, and any database of which only a part could be put back.
 */
export function sparing(store: Store, present: Tree, target: Tree, named: string[] = []): Sparing {
  const trees = [present, target];
  const rules = trees.map((tree) => store.ignoresOf(tree));
  const isIgnored = (path: string) => rules.some((ignores) => ignores.file(path));
  const isLost = (path: string) => target.isUncovered(path) || (present.gaps.has(path) && !target.has(path));
  const spared = new Map<string, string[]>();

  const { files, gaps } = allDifferences(present, target);
  for (const { path } of [...files, ...gaps]) {
    const family = familyOf(path);
    const [main] = family;
    const members = family.filter((member) =>
      trees.some((tree) => tree.files.has(member) || isUncoveredFile(tree, member)),
    );
    if (members.length === 0) continue;
    if (members.length > 1 && members.some(isLost)) spared.set(main, members);
    if (!isIgnored(main) || family.some((member) => named.includes(member))) continue;
    const folder = markedFolderOf(trees, path);
    if (folder !== undefined) {
      if (present.has(folder) && !named.includes(folder)) spared.set(`${folder}/`, [folder]);
    } else if (members.some((member) => present.has(member))) {
      if (members.length > 1 || LOG.test(main) || isDatabase(store, trees, main)) spared.set(main, members);
    }
  }
  return { spared: [...spared.keys()].sort(), paths: [...spared.values()].flat() };
}

function markedFolderOf(trees: Tree[], path: string): string | undefined {
  return ancestorsOf(path).find((folder) =>
    trees.some((tree) => MARKERS.some((names) => names.every((name) => tree.has(childOf(folder, name))))),
  );
}

/** Those of the paths that belong to a database of the tree which git does not track. */
export function inUntrackedDatabases(store: Store, tree: Tree, paths: string[]): Set<string> {
  const ignores = store.ignoresOf(tree);
  return new Set(
    paths.filter((path) => {
      const folder = markedFolderOf([tree], path);
      const database = folder ?? familyOf(path)[0];
      if (!tree.has(database) || ignores.holdsTracked(database)) return false;
      return folder !== undefined || isDatabase(store, [tree], database);
    }),
  );
}

/** The paths, and the other files of each database among them. */
export function withFamilies(store: Store, trees: Tree[], paths: string[]): string[] {
  return paths.flatMap((path) => (isDatabase(store, trees, familyOf(path)[0]) ? familyOf(path) : path));
}

/** By its name, or by SQLite's header. A file that is ignored, or that has changed, is among the blobs. */
function isDatabase({ blobs }: Store, trees: Tree[], path: string): boolean {
  if (DATABASE.test(path)) return true;
  return trees.some((tree) => {
    const hash = tree.files.get(path)?.hash;
    return hash && blobs.has(hash) && blobs.read(hash).toString('latin1', 0, 16) === SQLITE_HEADER;
  });
}
