// What a pull, a switch or a new checkout brings into the tree. It is added to the turn's start, like others' edits.
import { checkpointsBetween } from '../gating/git-checkpoints';
import { GitObjects } from '../gating/git-objects';
import { inOwnCheckouts } from '../gating/git-checkouts';
import type { Span, Workspace } from '../workspace/types';
import type { Turn } from './conversation';
import { mergingIn } from '../git/own-files';
import { provenanceFor } from './provenance';
import { pathsIn } from './spans';
import { addToBaseline } from './strays';

/** The changes, in their order, by which commits that are not the agent's work have moved the tree. */
async function arrivalsIn(workspace: Workspace, turn: Turn, now: string) {
  const [old, head] = [turn.head ?? (await workspace.head(turn.start)), await workspace.head(now)];
  if (!old.commit || !head.commit) return undefined;
  const objects = new GitObjects(workspace.root);
  // A merge that stopped at a conflict has brought its other files already.
  const merging = mergingIn(workspace.root);
  if (old.commit === head.commit && !merging) return undefined;
  const between = (from: string, to: string) => checkpointsBetween(objects, workspace, now, { from, to });
  const provenance = await provenanceFor(workspace, objects, turn, old.commit);
  const { commits, tips } = await provenance.upTo(head.commit);
  if (merging) tips.push(...(await provenance.upTo(merging)).tips);
  const spans: Span[] = [];
  for (const [at, tip] of tips.entries()) {
    const isSwitch = at === 0 && head.branch !== old.branch;
    const others: string[] = [old.commit, ...tips.slice(0, at)];
    const fork: string =
      (await objects.answer('merge-base', tip, ...others)) ?? (isSwitch ? old.commit : tip);
    // To drop commits from a branch is the turn's work. To leave them behind on another is not.
    if (isSwitch && fork !== old.commit && (fork !== tip || (await provenance.isSound(fork)))) {
      const { from, to } = await between(old.commit, fork);
      // An amend or a rebase takes them along.
      const { id: without } = await workspace.merge({ from, to }, now, { lines: true });
      const paths = [...(await pathsIn(workspace, { from: now, to: without }))];
      spans.push({ from, to: (await workspace.compose(to, { from, paths })).id });
    }
    if (fork !== tip) spans.push(await between(fork, tip));
  }
  return { spans, head, commits };
}

/** Takes a merge that the turn has given up out of its start. An undo still brings back the work on its conflicts. */
async function dropAbortedMerge(workspace: Workspace, turn: Turn, now: string): Promise<void> {
  const [theirs, merging] = [turn.merging, mergingIn(workspace.root)];
  turn.merging = merging;
  const ours = theirs && theirs !== merging && (turn.head ?? (await workspace.head(turn.start))).commit;
  if (!theirs || !ours) return;
  const objects = new GitObjects(workspace.root);
  const fork = await objects.answer('merge-base', ours, theirs);
  if (!fork || (await objects.answer('merge-base', 'HEAD', theirs)) === theirs) return;
  const between = (to: string) => checkpointsBetween(objects, workspace, now, { from: theirs, to });
  const span = await between(fork);
  const { id, conflicts } = await workspace.merge(span, turn.start, { lines: true });
  turn.start = id;
  turn.aborted = { from: (await between(ours)).to, paths: conflicts };
  await addToBaseline(workspace, span);
}

/** Moves the turn's start. What conflicts, or what git cannot tell, stays the turn's. */
export async function admitArrivals(workspace: Workspace, turn: Turn, now: string): Promise<void> {
  await dropAbortedMerge(workspace, turn, now).catch(() => undefined);
  const {
    spans = [],
    commits = [],
    head = turn.head,
  } = (await arrivalsIn(workspace, turn, now).catch(() => undefined)) ?? {};
  for (const span of spans) {
    const { id, conflicts } = await workspace.merge(span, turn.start, { lines: true });
    turn.start = id;
    // An undo of such a file would take others' lines along, so it must ask.
    if (turn.watch && conflicts.length > 0) {
      const { id: to } = await workspace.compose(span.from, { from: span.to, paths: conflicts });
      (turn.watch.doubts ??= []).push({ from: span.from, to });
    }
    await addToBaseline(workspace, span);
  }
  turn.head = head;
  if (commits.length > 0) turn.commits = [...(turn.commits ?? []), ...commits];
  // An undo would empty a new checkout and leave it registered. It still brings back what an old one has lost.
  const changes = await workspace.changes(turn.start, now);
  const { fresh: paths } = await inOwnCheckouts(workspace, { from: turn.start, to: now }, changes);
  if (paths.length > 0) turn.start = (await workspace.compose(turn.start, { from: now, paths })).id;
}
