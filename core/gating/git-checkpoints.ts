// Makes checkpoints of a commit and of a change to it, from a snapshot of the project and the files that differ.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCode } from '../change/role';
import { fileIn } from '../copy/writes';
import { ifReachable, startOf, statIfThere } from '../disk';
import { encodePath, isWithin, onDisk } from '../git/names';
import { oncePer } from '../remember';
import { withScratch } from '../scratch';
import { listText } from '../text';
import type { NewFile, Span, Workspace } from '../workspace/types';
import { pointedTo } from './git-lfs';
import { GitObjects, SUBMODULE, type Difference, type Entry } from './git-objects';
import { hiddenIn, outsideCheckout } from './overlooked';
import type { Sides } from './subject';
import { isBuilt, uncommittedSince } from './uncommitted';

type Wanted = { path: string; entry: Entry };

/** LFS would download what it lacks, so it is told to skip every file, and its store is read instead. */
async function fromLfs(objects: GitObjects, { path, content }: NewFile): Promise<NewFile> {
  const id = content && pointedTo(content.bytes);
  const file = id && (await objects.inLfs(id));
  return { path, content: file ? { ...content, bytes: readFileSync(file) } : content };
}

/** With the line ends and filters that a checkout would give them. */
async function checkedOut(objects: GitObjects, wanted: Wanted[]): Promise<NewFile[]> {
  if (wanted.length === 0) return [];
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
    const input = encodePath(
      wanted.map(({ path, entry }) => `${entry.mode} ${entry.hash}\t${path}\0`).join(''),
    );
    const alone = ['-c', 'core.splitIndex=false', '-c', `core.hooksPath=${scratch}`];
    await objects.git([...alone, 'update-index', '-z', '--index-info'], { env, input });
    await objects.git([...alone, 'checkout-index', '--all', `--prefix=${scratch}/files/`], { env });
    return Promise.all(wanted.map(({ path }) => fromLfs(objects, fileIn(join(scratch, 'files'), path))));
  });
}

/** What puts a submodule at a commit. Nothing does if it lacks that commit. */
async function inSubmodule({ top }: GitObjects, path: string, hash: string): Promise<NewFile[]> {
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
      edits.push(...((await move?.(objects, path, wants.hash)) ?? []));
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

/** Tests of the base may fail only because it has an LFS pointer where the disk has none. */
function lfsDoubt({ top }: GitObjects, edits: NewFile[]): string | undefined {
  const isPointer = (bytes?: Uint8Array) => bytes && pointedTo(bytes);
  const lacking = edits.filter(
    ({ path, content }) =>
      isPointer(content?.bytes) && !isPointer(ifReachable(() => startOf(onDisk(top, path)))),
  );
  if (lacking.length === 0) return undefined;
  return `The earlier code was tested without ${listText(lacking.map(({ path }) => path))}, so a failure may only look old. Run \`git lfs fetch REMOTE BASE\`.`;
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
  // Most submodules are at one commit on both sides, and are looked through once.
  const movesOf = oncePer((path: string) => oncePer((hash: string) => inSubmodule(objects, path, hash)));
  const move: typeof inSubmodule = (_, path, hash) => movesOf(path)(hash);
  const sidesFrom = async (state: Difference[]) => {
    const earlier = await editsFor(objects, state, [], move);
    const later = await editsFor(objects, state, change, move);
    const checkpoint = (edits: NewFile[]) => withEdits(workspace, present, edits, run);
    const span = {
      from: await checkpoint(earlier),
      to: await checkpoint(later.filter(({ path }) => !isWithin(path, kept))),
    };
    return { span, baseDoubt: lfsDoubt(objects, earlier) };
  };
  const sides = await sidesFrom([...now, ...overlooked]);
  const local = async () => {
    const { span } = await sidesFrom(now);
    const paths = (await workspace.changes(sides.span.to, span.to)).map(({ path }) => path);
    return paths.length + inner.length > 0 ? { span, paths } : undefined;
  };
  const unseen = await unseenPart(objects, change, sparse);
  return { ...sides, unseen, local: overlooked.length > 0 ? local : undefined };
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
