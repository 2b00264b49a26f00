// Tells an agent's edits from those that others make during its turn. Theirs are added to the turn's start, so they are
// neither held against it nor undone with it.
import { resolve } from 'node:path';
import type { ToolUse } from '../agents/agent';
import { onlyReads } from '../agents/shell';
import { onlyLooks } from '../agents/tools';
import { toolsSince } from '../agents/transcript';
import { isInside, realPathOf, wayFrom } from '../places';
import { statIfThere } from '../disk';
import { digestOf } from '../digest';
import type { FileChange, Workspace } from '../workspace/types';
import { mayBeAgents, type Claim } from './claims';
import type { Turn, Watch } from './conversation';
import { gitFile } from '../git/own-files';
import { provenAmong, writesBy, type Finished } from './proofs';
import { savesSince } from './saves';
import { expectStrays } from './strays';

/** The lists of paths are only shown, and every hook reads them. */
const MOST_PATHS = 1000;

/** A checkpoint of the tree, unless it is as at this one. A log or a database that a server writes is no change. */
export async function checkpointIfChanged(workspace: Workspace, since: string): Promise<string | undefined> {
  let changes = await workspace.changesSince(since);
  if (changes.length > 0 && changes.every(({ ignored }) => ignored))
    ({ changes } = await workspace.restore(since, { dryRun: true, force: true }));
  return changes.length > 0 ? (await workspace.snapshot({ origin: 'run' })).id : undefined;
}

export function watchFrom(start: string): Watch {
  return { first: start, seen: start, claims: [], others: [] };
}

const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path);

function withPaths(paths: string[], more: { path: string; ignored?: boolean }[]): string[] {
  return [...new Set([...paths, ...pathsOf(more.filter(({ ignored }) => !ignored))])].slice(0, MOST_PATHS);
}

function without(changes: FileChange[], others: FileChange[]): FileChange[] {
  const dropped = new Set(others);
  return changes.filter((change) => !dropped.has(change));
}

/** A log that grows between the tools grows during them too. */
const isServersLog = ({ path, before, after }: FileChange, { others }: Watch) =>
  /\.(log|out)$/.test(path) && others.includes(path) && !!before && !!after && after.size > before.size;

interface Looking {
  claims: Claim[];
  finished?: Finished;
  /** Takes a checkpoint without first scanning for whether anything has changed. */
  isDue?: boolean;
}

/** Gives each change since the last look to its author. */
async function look(workspace: Workspace, turn: Turn, watch: Watch, { claims, finished, isDue }: Looking) {
  const { seen, at: since = Date.parse(turn.began), doubts = [], contested = [] } = watch;
  const at = Date.now();
  const now = isDue
    ? (await workspace.snapshot({ origin: 'run' })).id
    : await checkpointIfChanged(workspace, seen);
  const changes = now ? await workspace.changes(seen, now) : [];
  if (!now || changes.length === 0) {
    Object.assign(watch, { at, seen: now ?? seen });
    return;
  }
  const evidence = { top: workspace.root, claims, saves: savesSince(since) };
  const covered = changes.filter((change) => !isServersLog(change, watch) && mayBeAgents(change, evidence));
  const found = { start: turn.start, contested, span: { from: seen, to: now }, changes: covered, finished };
  const { proven, parts, from: explained } = await provenAmong(workspace, { ...evidence, ...found });
  const others = without(changes, covered);
  const spanOf = async (some: FileChange[], from = seen) => ({
    from,
    to:
      some.length === changes.length
        ? now
        : (await workspace.compose(from, { from: now, paths: pathsOf(some) })).id,
  });

  let [start, conflicts] = [turn.start, [] as string[]];
  if (others.length > 0) {
    const theirs = await spanOf(others);
    // The new start may stand on a later commit.
    turn.head ??= await workspace.head(start);
    if (seen === start) start = theirs.to;
    else ({ id: start, conflicts } = await workspace.merge(theirs, start, { lines: true }));
  }
  // An edit of lines that the turn has changed cannot be added to its start.
  const parted = others.filter(({ path }) => !conflicts.includes(path));
  const doubted = without(changes, [...proven, ...parted]);
  if (doubted.length > 0)
    Object.assign(watch, {
      doubts: [...doubts, await spanOf(doubted, explained)],
      contested: withPaths(contested, doubted),
    });
  turn.start = start;
  Object.assign(watch, { at, seen: now, others: withPaths(watch.others, parted) });
  if (finished?.claim.files) watch.edited = withPaths(watch.edited ?? [], [...proven, ...parts]);
}

/** Calls run in parallel, so another call's hook may have recorded this call's writes as of unknown author. */
async function clearDoubts(
  workspace: Workspace,
  { start }: Turn,
  watch: Watch,
  finished: Finished,
): Promise<void> {
  const { asked = 0, doubts = Infinity, files } = finished.claim;
  for (const doubt of watch.doubts?.slice(doubts) ?? []) {
    const evidence = { top: workspace.root, claims: [], saves: savesSince(asked) };
    const changes = await workspace.changes(doubt.from, doubt.to);
    const found = { start, contested: watch.contested, span: doubt, changes, finished };
    const { proven, from } = await provenAmong(workspace, { ...evidence, ...found });
    doubt.from = from;
    if (proven.length === 0) continue;
    const paths = pathsOf(proven);
    doubt.to = (await workspace.compose(doubt.to, { from: doubt.from, paths })).id;
    watch.contested = watch.contested?.filter((path) => !paths.includes(path));
    if (files) watch.edited = withPaths(watch.edited ?? [], proven);
  }
}

function claimFor({ id, files, command, folder }: ToolUse): Claim {
  if (command === undefined) return { id: digestOf(id), files };
  return onlyReads(command) ? { id: digestOf(id), files: [] } : { id: digestOf(id), folder };
}

/** The claim is stored first, so that it holds even if this hook and the next fail or time out. */
export async function beforeTool(workspace: Workspace, turn: Turn, tool: ToolUse, store: () => void) {
  const watch = (turn.watch ??= watchFrom(turn.start));
  const [claims, claim] = [watch.claims, { ...claimFor(tool), asked: Date.now() }];
  watch.claims = [...claims, claim];
  watch.hasRun ||= !claim.files;
  store();
  await look(workspace, turn, watch, { claims });
  if (!tool.files) await expectStrays(workspace, turn);
  Object.assign(claim, { asked: Date.now(), doubts: watch.doubts?.length ?? 0 });
  watch.claims = watch.claims.filter(({ files, ended }) => !files || !ended);
}

export async function afterTool(workspace: Workspace, turn: Turn, tool: ToolUse): Promise<void> {
  const watch = (turn.watch ??= watchFrom(turn.start));
  const { claims } = watch;
  const given = claimFor(tool);
  const claim = claims.findLast(({ id, ended }) => id === given.id && !ended) ?? given;
  if (claim === given) claims.push(claim);
  // A tool may correct the path that it was given.
  for (const file of claim.files ?? []) {
    const path = wayFrom(workspace.root, realPathOf(file));
    if (!statIfThere(file) && !(await workspace.version(watch.seen, path))) claim.files = undefined;
  }
  if (tool.tookMs !== undefined) claim.began = performance.timeOrigin - tool.tookMs;
  const [{ seen, stashed }, writes] = [watch, writesBy(tool, claim)];
  const pops = writes.stash === 'pop' && stashed && (await workspace.has(stashed.to));
  const popped = pops ? (await workspace.merge(stashed, seen, { lines: true })).id : undefined;
  const finished = { claim, writes, popped };
  await clearDoubts(workspace, turn, watch, finished);
  await look(workspace, turn, watch, { claims, finished, isDue: !!claim.files?.length });
  if (writes.stash === 'push') watch.stashed = { from: watch.seen, to: seen };
  if (claim.files || tool.lingers) claim.ended = Date.now();
  else claims.splice(claims.indexOf(claim), 1);
}

/** Notes the branches that the turn has committed on and left. Git is asked only if HEAD has moved or a worktree has gone. */
async function noteAsides(workspace: Workspace, turn: Turn, stood?: string): Promise<void> {
  const { began, watch, worktrees = [] } = turn;
  const hasGone = worktrees.some((way) => !statIfThere(resolve(workspace.root, way)));
  const logged = statIfThere(gitFile(workspace.root, 'logs/HEAD'))?.mtimeMs;
  const mayHaveLeft = logged === undefined ? watch?.hasRun : logged >= Date.parse(began);
  if (!stood || !(mayHaveLeft || hasGone)) return;
  const found = await (await import('./asides')).findAsides(workspace, turn, stood, hasGone);
  turn.asides =
    found.length > 0 ? found.map(({ branch, bases, tip }) => ({ branch, bases, tip })) : undefined;
  if (turn.asides)
    turn.commits = [...new Set([...(turn.commits ?? []), ...found.flatMap(({ commits }) => commits)])];
}

/**
 * A checkpoint of the tree, unless the agent has changed nothing. It may move the turn's start, which must be stored.
 * `tools` are all that the turn called, if the agent tells.
 */
export async function endOf(workspace: Workspace, turn: Turn, tools?: string[]): Promise<string | undefined> {
  // No tool was reported, because the hooks for tools do not fire or because the agent only talked and read.
  if (!turn.watch && (tools ?? toolsSince(turn.transcript, turn.began))?.every(onlyLooks))
    turn.watch = watchFrom(turn.start);
  // Where no tool was reported, the editor's saves are still known to be the person's.
  if (
    !turn.watch &&
    [...savesSince(Date.parse(turn.began)).keys()].some((file) => isInside(workspace.root, file))
  )
    turn.watch = { ...watchFrom(turn.start), claims: [{ id: '', folder: workspace.root }] };
  const { watch } = turn;
  const [old, head] = [turn.head ?? (await workspace.head(turn.start)), await workspace.head()];
  await noteAsides(workspace, turn, old.commit);
  const hasMoved = old.commit !== head.commit || turn.asides !== undefined;
  // The turn ends at the checkpoint of this look, so that each of its changes has an author.
  if (watch)
    await look(workspace, turn, watch, {
      claims: watch.claims,
      isDue: hasMoved || watch.seen !== turn.start,
    });
  const unwatched = async () =>
    hasMoved ? (await workspace.snapshot({ origin: 'run' })).id : checkpointIfChanged(workspace, turn.start);
  const end = watch?.seen ?? (await unwatched());
  if (!end || (end === turn.start && !hasMoved)) return undefined;
  await (await import('./arrivals')).admitArrivals(workspace, turn, end);
  const changes = await workspace.changes(turn.start, end);
  if (turn.asides || changes.some(({ ignored }) => !ignored)) return end;
  return changes.length > 0 && (await checkpointIfChanged(workspace, turn.start)) ? end : undefined;
}
