// How the files on the disk differ from a commit, each named as `git add` would name it. Nothing is written.
import { readFileSync, readlinkSync } from 'node:fs';
import { statIfThere } from '../git/disk';
import { encodePath, onDisk, splitPaths } from '../git/names';
import { algorithmOf, hashOf } from '../workspace/store/hash';
import { SUBMODULE, type Difference, type Entry, type GitObjects } from './git-objects';

const isUnread = ({ hash }: Entry) => /^0*$/.test(hash);
const quoted = (path: string) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;

/** Line ends as git would store them, so that `core.autocrlf` does not make every line a change. */
function asStored(bytes: Buffer, hash: string): Buffer {
  if (!bytes.includes('\r\n')) return bytes;
  const converted = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return hashOf(converted, algorithmOf(hash)) === hash ? converted : bytes;
}

/** Fills in the hashes that git has left open, and supplies their content. */
async function readFromDisk(objects: GitObjects, base: string, differences: Difference[]): Promise<void> {
  const files: { path: string; after: Entry; size: number }[] = [];
  for (const difference of differences) {
    const { path, before, after } = difference;
    if (!after || !isUnread(after)) continue;
    const location = onDisk(objects.top, path);
    const stats = statIfThere(location);
    if (after.mode === SUBMODULE) {
      after.hash = (await objects.answer('-C', path, 'rev-parse', 'HEAD')) ?? before?.hash ?? after.hash;
    } else if (stats?.isSymbolicLink()) {
      const target = readlinkSync(location, 'buffer');
      Object.assign(after, { mode: '120000', hash: hashOf(target, algorithmOf(base)) });
      objects.supply(after.hash, target.length, () => target);
    } else if (stats?.isFile()) {
      after.mode ||= stats.mode & 0o100 && process.platform !== 'win32' ? '100755' : '100644';
      files.push({ path, after, size: stats.size });
    } else {
      difference.after = undefined;
    }
  }
  if (files.length === 0) return;
  const input = encodePath(files.map(({ path }) => quoted(path)).join(''));
  const hashes = (await objects.git(['hash-object', '--stdin-paths'], { input })).toString().split('\n');
  const committed = new Set(differences.map(({ before }) => before?.hash));
  for (const [at, { path, after, size }] of files.entries()) {
    const hash = (after.hash = hashes[at] ?? '');
    if (!committed.has(hash))
      objects.supply(hash, size, () => asStored(readFileSync(onDisk(objects.top, path)), hash));
  }
}

/** Untracked files are included, and ignored ones are not. */
export async function uncommittedSince(objects: GitObjects, base: string): Promise<Difference[]> {
  const [tracked, others] = await Promise.all([
    objects.differences('diff-index', [base]),
    objects.git(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const byPath = new Map(tracked.map((difference) => [difference.path, difference]));
  // A name with a final slash is a repository of its own.
  for (const path of splitPaths(others).filter((name) => !name.endsWith('/')))
    byPath.set(path, { ...byPath.get(path), path, after: { mode: '', hash: '' } });
  const differences = [...byPath.values()];
  await readFromDisk(objects, base, differences);
  return differences
    .filter(({ before, after }) => before?.hash !== after?.hash || before?.mode !== after?.mode)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}
