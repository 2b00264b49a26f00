// Tells an agent's edits from those that others make during its turn. What changes while one of its tools runs is the
// agent's. Any other change is added to the turn's start, so it is neither judged nor undone with the turn.
import { join } from 'node:path';
import type { ToolUse } from '../agents/agent';
import { realPathOf } from '../copy/places';
import { statIfThere } from '../disk';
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
  // A file that was moved along with its folder keeps its times, so only an edit can be dated.
  return !(began && before && after && stats && stats.ctimeMs < began);
}

function withPaths(paths: string[], more: FileChange[]): string[] {
  return [...new Set([...paths, ...more.filter(({ ignored }) => !ignored).map(({ path }) => path)])].slice(
    0,
    MOST_PATHS,
  );
}

/** Gives each change since the last look to the agent or to others. `isExpected` saves the scan for a change. */
async function look(workspace: Workspace, turn: Turn, watch: Watch, isExpected = false): Promise<void> {
  const { seen, claims } = watch;
  const now = isExpected
    ? (await workspace.snapshot({ origin: 'run' })).id
    : await checkpointIfChanged(workspace, seen);
  const changes = now ? await workspace.changes(seen, now) : [];
  if (!now || changes.length === 0) return;
  const claimsOn = (change: FileChange) => claims.filter((claim) => covers(claim, workspace.root, change));
  const others = changes.filter((change) => claimsOn(change).length === 0);
  const unsure = changes.filter((change) => claimsOn(change).some(({ files }) => !files));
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

export async function beforeTool(workspace: Workspace, turn: Turn, { id, files }: ToolUse): Promise<void> {
  const watch = (turn.watch ??= watchFrom(turn.start));
  await look(workspace, turn, watch);
  watch.claims = [...watch.claims.filter(({ ended }) => !ended), { id: digestOf(id), files }];
}

export async function afterTool(workspace: Workspace, turn: Turn, tool: ToolUse): Promise<void> {
  const watch = (turn.watch ??= watchFrom(turn.start));
  const id = digestOf(tool.id);
  const known = watch.claims.find((claim) => claim.id === id && !claim.ended);
  const claim = known ?? { id, files: tool.files };
  if (!known) watch.claims.push(claim);
  // The tool may have waited long for the person's permission.
  if (tool.tookMs !== undefined) claim.began = performance.timeOrigin - tool.tookMs - START_SLACK_MS;
  await look(workspace, turn, watch, claim.files !== undefined);
  if (tool.lingers) return;
  if (claim.files) claim.ended = Date.now();
  else watch.claims.splice(watch.claims.indexOf(claim), 1);
}

/** A checkpoint of the tree, unless the agent has changed nothing. It may move the turn's start, which must be stored. */
export async function endOf(workspace: Workspace, turn: Turn): Promise<string | undefined> {
  if (turn.watch) await look(workspace, turn, turn.watch);
  return turn.watch?.seen === turn.start ? undefined : checkpointIfChanged(workspace, turn.start);
}
