// Makes checkpoints of a commit and of a change to it, from a snapshot of the project and the files that differ.
import { join } from 'node:path';
import { isCode } from '../change/role';
import { fileIn } from '../copy/writes';
import { statIfThere } from '../disk';
import { encodePath, isWithin, onDisk } from '../git/names';
import { withScratch } from '../scratch';
import { listText } from '../text';
import type { NewFile, Span, Workspace } from '../workspace/types';
import { GitObjects, SUBMODULE, type Difference, type Entry } from './git-objects';
import { hiddenIn, outsideCheckout } from './overlooked';
import type { Sides } from './subject';
import { isBuilt, uncommittedSince } from './uncommitted';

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
  const [now, { overlooked }] = await Promise.all([
    uncommittedSince(inner, hash, isBuilt),
    hiddenIn(inner, hash),
  ]);
  const edits = await editsFor(inner, [...now, ...overlooked], [], inSubmodule);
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
async function unseenPart(objects: GitObjects, change: Difference[], sparse: string[]) {
  const absent = outsideCheckout(objects.top, change, sparse).filter(isCode);
  if (absent.length > 0) return `${listText(absent)}, outside this sparse checkout`;
  for (const { path, after } of change) {
    if (after?.mode !== SUBMODULE || !statIfThere(onDisk(objects.top, `${path}/.git`))) continue;
    if (!(await objects.answer('-C', path, 'cat-file', '-t', after.hash)))
      return `the new commit of ${path}, which \`git submodule update\` would fetch`;
  }
  return undefined;
}

interface Compared {
  objects: GitObjects;
  base: string;
  change: Difference[];
}

/** As for a past commit: submodules, and the edits that git overlooks, stay as they are. */
export async function checkpointsOf(
  { objects, base, change }: Compared,
  workspace: Workspace,
  { present, run }: { present: string; run?: string },
): Promise<Span> {
  const now = await uncommittedSince(objects, base);
  const checkpoint = async (differences: Difference[]) =>
    withEdits(workspace, present, await editsFor(objects, now, differences), run);
  return { from: await checkpoint([]), to: await checkpoint(change) };
}

/** Sides that hold no edit but the change's. `inner` is its part within submodules, which is as on the disk. */
export async function sidesOf(
  { objects, base, change, inner }: Compared & { inner: Difference[] },
  workspace: Workspace,
  { present, run }: { present: string; run: string },
): Promise<Sides> {
  const [now, { overlooked, sparse }] = await Promise.all([
    uncommittedSince(objects, base),
    hiddenIn(objects, base),
  ]);
  const kept = new Set(inner.map(({ path }) => path));
  const spanFrom = async (state: Difference[]) => {
    const [earlier, later] = await Promise.all([
      editsFor(objects, state, [], inSubmodule),
      editsFor(objects, state, change, inSubmodule),
    ]);
    const checkpoint = (edits: NewFile[]) => withEdits(workspace, present, edits, run);
    return {
      from: await checkpoint(earlier),
      to: await checkpoint(later.filter(({ path }) => !isWithin(path, kept))),
    };
  };
  const span = await spanFrom([...now, ...overlooked]);
  const local = async () => {
    const edited = await spanFrom(now);
    const paths = (await workspace.changes(span.to, edited.to)).map(({ path }) => path);
    return paths.length + inner.length > 0 ? { span: edited, paths } : undefined;
  };
  return {
    span,
    unseen: await unseenPart(objects, change, sparse),
    local: overlooked.length > 0 ? local : undefined,
  };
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
