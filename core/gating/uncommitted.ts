// How the files on the disk differ from a commit, each named as `git add` would name it. Nothing is written.
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { statIfThere } from '../disk';
import { installedPaths } from '../git/installed';
import { convertedTo } from '../git/line-ends';
import { encodePath, existsIn, onDisk, splitPaths } from '../git/names';
import { readStaging, type Staging } from '../git/staging';
import { IN_MEMORY_BYTES, algorithmOf, hashOf } from '../git/hash';
import { isTestOutput } from '../testing/paths';
import { GitObjects, SUBMODULE, type Difference, type Entry } from './git-objects';

const BUILT =
  /^(?:[._]?build(?:[-_][^/]*)?|cmake-build[^/]*|dist|out|obj)\/|\.(?:l?[oa]|obj|lib|so[.\d]*|dylib|dll|exe|node|class)$/;

const isUnread = ({ hash }: Entry) => /^0*$/.test(hash);
const quoted = (path: string) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;

/** Fills in the hashes that git has left open, and supplies their content. */
export async function readFromDisk(
  objects: GitObjects,
  base: string,
  differences: Difference[],
): Promise<void> {
  const files: { path: string; before?: Entry; after: Entry; size: number }[] = [];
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
      files.push({ path, before, after, size: stats.size });
    } else {
      difference.after = undefined;
    }
  }
  if (files.length === 0) return;
  const input = encodePath(files.map(({ path }) => quoted(path)).join(''));
  const hashes = (await objects.git(['hash-object', '--stdin-paths'], { input })).toString().split('\n');
  const committed = new Set(differences.map(({ before }) => before?.hash));
  const read = (path: string) => readFileSync(onDisk(objects.top, path));
  for (const [at, { after }] of files.entries()) after.hash = hashes[at] ?? '';
  // `git add` leaves the line ends of a file that was committed with CRLF. `hash-object` knows of no commit.
  const converted = files.flatMap(({ path, before, after, size }) =>
    before && before.hash !== after.hash && size <= IN_MEMORY_BYTES && convertedTo(after.hash, read(path))
      ? { path, before, after }
      : [],
  );
  await objects.fetch(converted.map(({ before }) => before));
  for (const { path, before, after } of converted)
    if ((await objects.content(before)).includes('\r\n')) after.hash = hashOf(read(path), algorithmOf(base));
  for (const {
    path,
    after: { hash },
    size,
  } of files) {
    if (committed.has(hash)) continue;
    objects.supply(hash, size, () => {
      const bytes = read(path);
      return convertedTo(hash, bytes) ?? bytes;
    });
  }
}

/** Git's own folder is needed only to sort untracked files, so without any it is not asked for. */
async function untrackedIn(objects: GitObjects) {
  const others = await objects.git(['ls-files', '-z', '--others', '--exclude-standard']);
  // A name with a final slash is a repository of its own.
  const untracked = splitPaths(others).filter((name) => !name.endsWith('/'));
  const gitDir = untracked.length > 0 ? await objects.answer('rev-parse', '--absolute-git-dir') : undefined;
  return { untracked, gitDir };
}

/** Untracked files are included, and ignored ones are not. */
export async function uncommittedSince(
  objects: GitObjects,
  base: string,
  isLeftOut?: (untracked: string) => boolean,
): Promise<Difference[]> {
  const [tracked, { untracked, gitDir = '' }] = await Promise.all([
    objects.differences('diff-index', [base]),
    untrackedIn(objects),
  ]);
  const byPath = new Map(tracked.map((difference) => [difference.path, difference]));
  let staging: Staging | undefined;
  const installed = installedPaths(untracked, existsIn(objects.top), (folder) => {
    staging ??= readStaging({ gitDir, algorithm: algorithmOf(base) });
    return staging?.index.holds(folder) ?? true;
  });
  for (const path of untracked.filter((each) => !installed.has(each) && !isLeftOut?.(each)))
    byPath.set(path, { ...byPath.get(path), path, after: { mode: '', hash: '' } });
  const differences = [...byPath.values()];
  await readFromDisk(objects, base, differences);
  return differences
    .filter(({ before, after }) => before?.hash !== after?.hash || before?.mode !== after?.mode)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Who builds another project's submodule cannot add to its ignore rules, so what a build leaves counts as ignored. */
export const isBuilt = (path: string) => isTestOutput(path) || BUILT.test(path);

/** The uncommitted work within submodules, at any depth. `objects` is told of its content. */
export async function withinSubmodules(objects: GitObjects, base: string): Promise<Difference[]> {
  const found: Difference[] = [];
  for (const { path } of await objects.submodules('--ignore-submodules=none', base)) {
    const inner = new GitObjects(join(objects.top, path));
    const head =
      existsIn(inner.top)('.git') && (await inner.answer('rev-parse', '--verify', '--quiet', 'HEAD'));
    // Only `git status` knows of `submodule.NAME.ignore`, which is set for patches that stay on one machine.
    if (!head || !(await objects.answer('status', '--porcelain', '-unormal', '--', `:(literal)${path}`)))
      continue;
    const work = [
      ...(await uncommittedSince(inner, head, isBuilt)),
      ...(await withinSubmodules(inner, head)),
    ];
    await objects.borrow(inner, work);
    for (const one of work) found.push({ ...one, path: `${path}/${one.path}` });
  }
  return found;
}
