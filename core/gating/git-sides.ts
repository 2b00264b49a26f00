// The two sides on which a change is tested, without the edits that git would not commit, and what they lack.
import { join } from 'node:path';
import { isCode } from '../change/role';
import { ifReachable, startOf, statIfThere } from '../disk';
import { isWithin, onDisk } from '../git/names';
import { oncePer } from '../remember';
import { listText } from '../text';
import type { NewFile, Workspace } from '../workspace/types';
import { editsFor, withEdits, type Compared } from './git-checkpoints';
import { pointedTo } from './git-lfs';
import { GitObjects, SUBMODULE, type Difference } from './git-objects';
import { hiddenIn, outsideCheckout } from './overlooked';
import type { Sides } from './subject';
import { isBuilt, uncommittedSince } from './uncommitted';

/** What puts a submodule at a commit. Nothing does if it lacks that commit. */
async function inSubmodule({ top }: GitObjects, path: string, hash: string): Promise<NewFile[]> {
  const inner = new GitObjects(join(top, path));
  if (!(await inner.answer('cat-file', '-t', hash))) return [];
  const [now, { overlooked }] = await Promise.all([
    uncommittedSince(inner, hash, isBuilt),
    hiddenIn(inner, hash),
  ]);
  const edits = await editsFor(inner, [...now, ...overlooked], [], (...to) => inSubmodule(inner, ...to));
  return edits.map((edit) => ({ ...edit, path: `${path}/${edit.path}` }));
}

/** The part of a change that the disk lacks, so that the tests would pass without it. */
async function unseenPart(objects: GitObjects, change: Difference[], sparse: string[]) {
  const absent = (await outsideCheckout(objects, change, sparse)).filter(isCode);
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
  const move = (path: string, hash: string) => movesOf(path)(hash);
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
