// Tells an agent's edits from those that others make during its turn. What changes while one of its tools runs is the
// agent's. Any other change is added to the turn's start, so it is neither judged nor undone with the turn.
import { join } from 'node:path';
import type { ToolUse } from '../agents/agent';
import { realPathOf } from '../copy/places';
import { statIfThere } from '../disk';
import { ancestorsOf } from '../git/names';
import { digestOf } from '../track/hook-state';
import type { FileChange, Workspace } from '../workspace/types';
import type { Claim, Turn, Watch } from './conversation';

/** A formatter that the user's own hook starts may write the edited file this long after the tool has ended. */
const FORMATTER_MS = 3000;
/** Allows for the hook's own start, and for coarse file times. */
const START_SLACK_MS = 2000;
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
  return { seen: start, claims: [], others: [], tangled: [], unsure: [] };
}

function covers({ files, began, ended }: Claim, top: string, { path, before, after }: FileChange): boolean {
  const file = join(top, path);
  if (files && !files.some((named) => named === file || realPathOf(named) === file)) return false;
  const stats = statIfThere(file);
  if (ended) return stats !== undefined && stats.mtimeMs < ended + FORMATTER_MS;
  if (!began || !before || !after) return true;
  // A file that was moved along with its folder keeps its times.
  const timeOf = (each: string) => statIfThere(join(top, each))?.ctimeMs ?? began;
  return [path, ...ancestorsOf(path)].some((each) => timeOf(each) >= began);
}

function withPaths(paths: string[], more: FileChange[]): string[] {
  return [...new Set([...paths, ...more.filter(({ ignored }) => !ignored).map(({ path }) => path)])].slice(
    0,
    MOST_PATHS,
  );
}

/** Gives each change since the last look to the agent or to others. `finished` is the call that has just ended. */
async function look(
  workspace: Workspace,
  turn: Turn,
  watch: Watch,
  claims: Claim[],
  finished?: Claim,
): Promise<void> {
  const { seen } = watch;
  // After an edit, a scan for whether anything has changed would be wasted.
  const now = finished?.files
    ? (await workspace.snapshot({ origin: 'run' })).id
    : await checkpointIfChanged(workspace, seen);
  const changes = now ? await workspace.changes(seen, now) : [];
  if (!now || changes.length === 0) return;
  const claimsOn = (change: FileChange) => claims.filter((claim) => covers(claim, workspace.root, change));
  const others = changes.filter((change) => claimsOn(change).length === 0);
  // An edit that never reports back may be one that the person refused, and then made by hand.
  const isSure = (claim: Claim) => claim.files && (claim.ended || claim === finished);
  const unsure = changes.filter((change) => !claimsOn(change).every(isSure));
  Object.assign(watch, { seen: now, unsure: withPaths(watch.unsure, unsure) });
  if (others.length === 0) return;

  let conflicts: string[] = [];
  if (seen === turn.start && others.length === changes.length) {
    turn.start = now;
  } else {
    const theirs = await workspace.compose(seen, { from: now, paths: others.map(({ path }) => path) });
    const merged = await workspace.merge({ from: seen, to: theirs.id }, turn.start, { lines: true });
    conflicts = merged.conflicts;
    const kept = others.filter(({ path, ignored }) => ignored && conflicts.includes(path));
    const paths = kept.map(({ path }) => path);
    turn.start = paths.length > 0 ? (await workspace.compose(merged.id, { from: now, paths })).id : merged.id;
  }
  const isTangled = ({ path }: FileChange) => conflicts.includes(path);
  watch.tangled = withPaths(watch.tangled, others.filter(isTangled));
  watch.others = withPaths(
    watch.others,
    others.filter((change) => !isTangled(change)),
  );
}

/** The claim is stored first, so that it holds even if this hook and the next fail or time out. */
export async function beforeTool(
  workspace: Workspace,
  turn: Turn,
  { id, files }: ToolUse,
  store: () => void,
): Promise<void> {
  const watch = (turn.watch ??= watchFrom(turn.start));
  const earlier = watch.claims;
  watch.claims = [...earlier, { id: digestOf(id), files }];
  store();
  await look(workspace, turn, watch, earlier);
  watch.claims = watch.claims.filter(({ ended }) => !ended);
}

export async function afterTool(workspace: Workspace, turn: Turn, tool: ToolUse): Promise<void> {
  const watch = (turn.watch ??= watchFrom(turn.start));
  const id = digestOf(tool.id);
  const known = watch.claims.find((claim) => claim.id === id && !claim.ended);
  const claim = known ?? { id, files: tool.files };
  if (!known) watch.claims.push(claim);
  // A tool may correct the path that it was given.
  if (claim.files?.some((file) => !statIfThere(file))) claim.files = undefined;
  // The tool may have waited long for the person's permission.
  if (tool.tookMs !== undefined) claim.began = performance.timeOrigin - tool.tookMs - START_SLACK_MS;
  await look(workspace, turn, watch, watch.claims, claim);
  if (tool.lingers) return;
  if (claim.files) claim.ended = Date.now();
  else watch.claims.splice(watch.claims.indexOf(claim), 1);
}

/** A checkpoint of the tree, unless the agent has changed nothing. It may move the turn's start, which must be stored. */
export async function endOf(workspace: Workspace, turn: Turn): Promise<string | undefined> {
  if (turn.watch) await look(workspace, turn, turn.watch, turn.watch.claims);
  return turn.watch?.seen === turn.start ? undefined : checkpointIfChanged(workspace, turn.start);
}
