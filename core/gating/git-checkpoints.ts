// Makes checkpoints of a commit and of a change to it, from a snapshot of the project and the files that differ.
import { join } from 'node:path';
import { isCode } from '../change/role';
import { fileIn } from '../copy/writes';
import { statIfThere } from '../disk';
import { encodePath, isWithin, onDisk, splitPaths } from '../git/names';
import { withScratch } from '../scratch';
import { listText } from '../text';
import type { SubjectKind } from '../track/events';
import type { NewFile, Span, Workspace } from '../workspace/types';
import { GitObjects, SUBMODULE, type Difference, type Entry } from './git-objects';
import { uncommittedSince } from './uncommitted';

type Wanted = { path: string; entry: Entry };

/** With the line ends and filters that a checkout would give them. */
async function checkedOut(objects: GitObjects, wanted: Wanted[]): Promise<NewFile[]> {
  if (wanted.length === 0) return [];
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const input = encodePath(
      wanted.map(({ path, entry }) => `${entry.mode} ${entry.hash}\t${path}\0`).join(''),
    );
    const alone = ['-c', 'core.splitIndex=false', '-c', `core.hooksPath=${scratch}`];
    await objects.git([...alone, 'update-index', '-z', '--index-info'], { env, input });
    await objects.git([...alone, 'checkout-index', '--all', `--prefix=${scratch}/files/`], { env });
    return wanted.map(({ path }) => fileIn(join(scratch, 'files'), path));
  });
}

/** What puts a submodule at a commit. Nothing does if it lacks that commit. */
async function inSubmodule({ top }: GitObjects, { path, entry: { hash } }: Wanted): Promise<NewFile[]> {
  const inner = new GitObjects(join(top, path));
  if (!(await inner.answer('cat-file', '-t', hash))) return [];
  const edits = await editsFor(inner, await uncommittedSince(inner, hash), [], inSubmodule);
  return edits.map((edit) => ({ ...edit, path: `${path}/${edit.path}` }));
}

/** What turns the project, which differs from the commit by `now`, into the commit with `change`. */
async function editsFor(
  objects: GitObjects,
  now: Difference[],
  change: Difference[],
  move?: typeof inSubmodule,
): Promise<NewFile[]> {
  const states = new Map(now.map(({ path, before, after }) => [path, { has: after, wants: before }]));
  for (const { path, before, after } of change)
    states.set(path, { has: states.has(path) ? states.get(path)?.has : before, wants: after });
  const edits: NewFile[] = [];
  const fromGit: Wanted[] = [];
  for (const [path, { has, wants }] of states) {
    const isSame = has?.hash === wants?.hash && has?.mode === wants?.mode;
    if (!isSame && has?.mode === SUBMODULE && wants?.mode === SUBMODULE)
      edits.push(...((await move?.(objects, { path, entry: wants })) ?? []));
    if (isSame || [has?.mode, wants?.mode].includes(SUBMODULE)) continue;
    const [file] =
      wants && objects.isSupplied(wants.hash) ? await objects.changesOf([{ path, after: wants }]) : [];
    if (file?.after)
      edits.push({ path, content: { ...file.after, bytes: await objects.content(file.after) } });
    else if (wants) fromGit.push({ path, entry: wants });
    else edits.push({ path, content: null });
  }
  return [...edits, ...(await checkedOut(objects, fromGit))];
}

async function withEdits(workspace: Workspace, present: string, edits: NewFile[], run?: string) {
  const uncovered = new Set((await workspace.uncovered(present)).map((path) => path.replace(/\/$/, '')));
  const covered = edits.filter(({ path }) => !isWithin(path, uncovered));
  return covered.length === 0
    ? present
    : (await workspace.derive(present, covered, { origin: 'run', run })).id;
}

/** The part of a change that the disk lacks, so that the tests would pass without it. */
async function unseenPart(objects: GitObjects, now: Difference[], change: Difference[]) {
  const absent = now.flatMap(({ path, after }) =>
    after && isCode(path) && !statIfThere(onDisk(objects.top, path)) ? path : [],
  );
  if (absent.length > 0) return `${listText(absent)}, outside this sparse checkout`;
  for (const { path, after } of change) {
    if (after?.mode !== SUBMODULE || !statIfThere(onDisk(objects.top, `${path}/.git`))) continue;
    if (!(await objects.answer('-C', path, 'cat-file', '-t', after.hash)))
      return `the new commit of ${path}, which \`git submodule update\` would fetch`;
  }
  return undefined;
}

/** The files that may have edits which git was told to overlook, each as the index has it. */
async function overlooked(objects: GitObjects): Promise<Wanted[]> {
  return splitPaths(await objects.git(['ls-files', '-z', '-v', '--stage'])).flatMap((line) => {
    const [, mode = '', hash = '', path] = /^[a-zS] (\d+) (\w+) 0\t(.*)/s.exec(line) ?? [];
    return path && mode !== SUBMODULE && statIfThere(onDisk(objects.top, path))
      ? { path, entry: { mode, hash } }
      : [];
  });
}

/** Without a `kind`, as for a past commit, nothing counts as unseen and submodules stay as they are. */
export async function checkpointsOf(
  {
    objects,
    base,
    change,
    kind,
  }: { objects: GitObjects; base: string; change: Difference[]; kind?: SubjectKind },
  workspace: Workspace,
  { present, run }: { present: string; run?: string },
): Promise<Span & { unseen?: string }> {
  const now = await uncommittedSince(objects, base);
  const unseen = kind && (await unseenPart(objects, now, change));
  if (kind === 'index') {
    // Edits within a submodule are not staged, and make it differ from any commit.
    for (const edited of await objects.submodules('--ignore-submodules=untracked', base))
      now.push({ ...edited, after: { mode: SUBMODULE, hash: '' } });
    for (const { path, entry } of await overlooked(objects)) {
      const { before } = now.find((one) => one.path === path) ?? { before: entry };
      now.push({ path, before, after: { ...entry, hash: '' } });
    }
  }
  const checkpoint = async (differences: Difference[]) =>
    withEdits(workspace, present, await editsFor(objects, now, differences, kind && inSubmodule), run);
  return { from: await checkpoint([]), to: await checkpoint(change), unseen };
}

/** Two checkpoints that differ as two commits do, and are otherwise like `present`. */
export async function checkpointsBetween(
  objects: GitObjects,
  workspace: Workspace,
  present: string,
  commits: Span,
): Promise<Span> {
  const change = await objects.differences('diff-tree', ['-r', commits.from, commits.to]);
  const checkpoint = async (edits: Promise<NewFile[]>) => withEdits(workspace, present, await edits);
  return {
    from: await checkpoint(editsFor(objects, change, [])),
    to: await checkpoint(editsFor(objects, [], change)),
  };
}
