import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../disk';
import { runGit } from '../git/command';
import { FIELD, STAT_BYTES, hashBytesOf } from '../git/index-file';
import { IndexWriter } from '../git/index-writer';
import { childOf, encodePath, parentOf, splitPaths } from '../git/names';
import { makePlainGit, plainCall } from '../git/plain';
import type { Repository } from '../git/repository';
import { readStaging } from '../git/staging';
import { sameFile, sizeIn } from '../git/stamp';
import { removeAt } from './remove';
import type { Replica } from './replica';

export const WORK_SUBJECT = 'Uncommitted work';
const COMMITTER = 'Gatehouse <gatehouse@localhost>';
const GITLINK = 0o160000;
const SKIP_WORKTREE = 0x4000;
/** An allowance for the trees and the commit. */
const TREES_BYTES = 1 << 19;

export interface Work {
  replica: Replica;
  /** The repository's folder, from the top of the copy. */
  folder: string;
  repository: Repository;
  /** The commit at which the copy of each inner repository stands. */
  heads: Map<string, string | undefined>;
}

/**
 * Gives a plain git folder an index of the copy's files, tracked or not, and the objects that the user's
 * repository lacks. Returns the tree's hash, the patterns that git is to ignore there, and about how much it stored.
 */
export async function storeWork(store: string, work: Work) {
  const { replica, folder, repository } = work;
  makePlainGit(store, repository.algorithm);
  const usersExclude = readIfThere(join(repository.commonDir, 'info', 'exclude'))?.toString() ?? '';
  writeFileSync(join(store, 'info', 'exclude'), usersExclude);
  const { index, edited } = indexOfUnedited(work);
  // A killed git may have left its lock.
  removeAt(store, 'index.lock');
  writeFileSync(join(store, 'index'), index);

  const call = plainCall(store, join(replica.copy.top, folder));
  const settings = [
    `core.excludesFile=${repository.excludesFile}`,
    `core.ignoreCase=${repository.ignoreCase}`,
  ];
  const list = [
    ...settings.flatMap((setting) => ['-c', setting]),
    'ls-files',
    '-z',
    '-o',
    '--exclude-standard',
  ];
  const added = new Set(edited);
  const unignored = new Set<string>();
  for (const path of splitPaths(await runGit(list, call))) {
    const unit = folder ? undefined : replica.generated.folderOf(parentOf(path));
    if (unit) unignored.add(`/${unit.replace(/[\\*?[]/g, '\\$&')}/\n`);
    else if (!path.endsWith('/')) added.add(path);
  }
  if (added.size > 0) {
    const input = Buffer.concat(Array.from(added, (path) => encodePath(`${path}\0`)));
    await runGit(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { ...call, input });
  }
  const tree = String(await runGit(['write-tree', '--missing-ok'], call)).trim();
  const sizes = Array.from(added, (path) => sizeIn(replica.copy.stamp(childOf(folder, path)) ?? ''));
  const bytes = sizes.reduce((sum, size) => sum + size, TREES_BYTES);
  return { tree, bytes, exclude: `${usersExclude}\n${[...unignored].join('')}` };
}

/**
 * The user's index knows the hash of each file that is untouched since it was staged, so that need not be read,
 * unless it names the project and so is longer in the copy.
 */
function indexOfUnedited({ replica, folder, repository, heads }: Work): { index: Buffer; edited: string[] } {
  const writer = new IndexWriter(repository.algorithm);
  const edited = [];
  const { index, stats } = readStaging(repository) ?? {};
  const flagsAt = STAT_BYTES + hashBytesOf(repository.algorithm);
  const head = Buffer.alloc(flagsAt + 2);
  for (let entry = 0; index && entry < index.count; entry++) {
    const path = childOf(folder, index.path(entry));
    const staged = index.head(entry);
    const stamp = replica.copy.stamp(path);
    const mode = index.field(entry, FIELD.mode);
    if (stamp === undefined) {
      const isSparse = staged.length > head.length && staged.readUInt16BE(head.length) & SKIP_WORKTREE;
      const isSubmodule = mode === GITLINK && index.stage(entry) === 0 && replica.copy.folders.has(path);
      if (!isSparse && !isSubmodule) continue;
      const kept = Buffer.from(staged);
      kept.write(heads.get(path) ?? '', STAT_BYTES, 'hex');
      writer.add(kept, index.name(entry));
      continue;
    }
    // An entry as new as the index itself may have been edited again within the clock's tick.
    const isKnown =
      index.isPlain(entry) &&
      !index.isSymlink(entry) &&
      sizeIn(stamp) === sizeIn(replica.original.stamp(path) ?? '') &&
      index.time(entry, FIELD.mtime) < (stats?.mtimeMs ?? 0) &&
      sameFile(staged.toString('latin1', 0, STAT_BYTES), replica.original.stamp(path) ?? '');
    if (!isKnown) {
      edited.push(index.path(entry));
      continue;
    }
    head.write(stamp, 'latin1');
    head.writeUInt32BE(mode, FIELD.mode);
    staged.copy(head, STAT_BYTES, STAT_BYTES, flagsAt);
    writer.add(head, index.name(entry));
  }
  const sparseness = [...(index?.extensions() ?? [])].filter(([name]) => name === 'sdir');
  return { index: writer.finish(sparseness).bytes, edited };
}

/** The files that hold uncommitted work, if this is a commit of it. */
export async function filesOfWork(gitDir: string, commit: string): Promise<string[]> {
  const names = ['-z', '--name-only', '--no-renames', '--root', '--format=', '--no-show-signature'];
  const args = ['log', '--no-walk', `--committer=${COMMITTER}`, ...names, commit, '--'];
  return splitPaths(await runGit(args, plainCall(gitDir)));
}

/** Stores a commit of the tree. */
export async function commitWork(store: string, tree: string, parent: string | undefined): Promise<string> {
  const by = `${COMMITTER} ${Math.floor(Date.now() / 1000)} +0000`;
  const lines = [`tree ${tree}`, ...(parent ? [`parent ${parent}`] : []), `author ${by}`, `committer ${by}`];
  const input = `${lines.join('\n')}\n\n${WORK_SUBJECT}\n`;
  const args = ['hash-object', '-t', 'commit', '-w', '--stdin'];
  return String(await runGit(args, { ...plainCall(store), input })).trim();
}
