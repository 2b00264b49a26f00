// Makes checkpoints of a commit and of a change to it, from a snapshot of the project and the files that differ.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileIn } from '../copy/writes';
import { encodePath, isWithin } from '../git/names';
import { withScratch } from '../scratch';
import type { NewFile, Span, Workspace } from '../workspace/types';
import { pointedTo } from './git-lfs';
import { SUBMODULE, type Difference, type Entry, type GitObjects } from './git-objects';
import { uncommittedSince } from './uncommitted';

type Wanted = { path: string; entry: Entry };

/** LFS would download what it lacks, so it is told to skip every file, and its store is read instead. */
async function fromLfs(objects: GitObjects, { path, content }: NewFile): Promise<NewFile> {
  const id = content && pointedTo(content.bytes);
  const file = id && (await objects.inLfs(id));
  return { path, content: file ? { ...content, bytes: readFileSync(file) } : content };
}

/** Lends the work a git whose index holds only these files. */
export function withIndexOf<T>(
  objects: GitObjects,
  files: Wanted[],
  work: (git: (...args: string[]) => Promise<Buffer>, scratch: string) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
    const input = files.map(({ path, entry }) => `${entry.mode} ${entry.hash}\t${path}\0`).join('');
    const settings = ['core.splitIndex=false', 'index.sparse=false', `core.hooksPath=${scratch}`];
    const alone = settings.flatMap((setting) => ['-c', setting]);
    await objects.git([...alone, 'update-index', '-z', '--index-info'], { env, input: encodePath(input) });
    return work((...args) => objects.git([...alone, ...args], { env }), scratch);
  });
}

/** With the line ends and filters that a checkout would give them. */
async function checkedOut(objects: GitObjects, wanted: Wanted[]): Promise<NewFile[]> {
  if (wanted.length === 0) return [];
  return withIndexOf(objects, wanted, async (git, scratch) => {
    await git('checkout-index', '--all', `--prefix=${scratch}/files/`);
    return Promise.all(wanted.map(({ path }) => fromLfs(objects, fileIn(join(scratch, 'files'), path))));
  });
}

/** What turns the project, which differs from the commit by `now`, into the commit with `change`. */
export async function editsFor(
  objects: GitObjects,
  now: Difference[],
  change: Difference[],
  move?: (submodule: string, commit: string) => Promise<NewFile[]>,
): Promise<NewFile[]> {
  const states = new Map(now.map(({ path, before, after }) => [path, { has: after, wants: before }]));
  for (const { path, before, after } of change)
    states.set(path, { has: states.has(path) ? states.get(path)?.has : before, wants: after });
  const edits: NewFile[] = [];
  const fromGit: Wanted[] = [];
  for (const [path, { has, wants }] of states) {
    const isSame = has?.hash === wants?.hash && has?.mode === wants?.mode;
    if (!isSame && has?.mode === SUBMODULE && wants?.mode === SUBMODULE)
      edits.push(...((await move?.(path, wants.hash)) ?? []));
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

export async function withEdits(workspace: Workspace, present: string, edits: NewFile[], run?: string) {
  const uncovered = new Set((await workspace.uncovered(present)).map((path) => path.replace(/\/$/, '')));
  const covered = edits.filter(({ path }) => !isWithin(path, uncovered));
  return covered.length === 0
    ? present
    : (await workspace.derive(present, covered, { origin: 'run', run })).id;
}

export interface Compared {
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
