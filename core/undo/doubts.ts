// What the undo of a turn leaves, since it may be the person's work.
import type { Turn, TurnOf } from '../hooks/conversation';
import { lastFiring } from '../hooks/fired';
import { pathsIn } from '../hooks/spans';
import { isTestOutput } from '../testing/paths';
import type { Span, Workspace } from '../workspace/types';

export interface Sparing {
  /** What the undo goes back to, in place of its point. */
  target?: string;
  /** The files with changes that stay. */
  kept: string[];
  /** Those where such changes cannot be parted from the agent's. */
  tangled: string[];
}

/**
 * All changes of a turn without a reported tool call are of unknown author. They count as the agent's only if that
 * agent has never reported a call and nobody can be asked.
 */
function doubtsOf(
  top: string,
  { conversation, turn: { watch, point, end } }: TurnOf,
  canAsk?: boolean,
): Span[] {
  if (watch) return watch.doubts ?? [];
  const isDoubted = canAsk || lastFiring(top, conversation.agent, 'before_tool');
  return point && end && isDoubted ? [{ from: point, to: end }] : [];
}

/** `condemned` are files that go back whole in any case. */
export async function sparingFor(
  workspace: Workspace,
  turnOf: TurnOf,
  { condemned = [], canAsk }: { condemned?: string[]; canAsk?: boolean },
): Promise<Sparing> {
  const { point, end, watch } = turnOf.turn;
  const doubts = doubtsOf(workspace.root, turnOf, canAsk);
  if (!point || !end || doubts.length === 0) return { kept: [], tangled: [] };
  const stored = new Set((await workspace.list()).map(({ id }) => id));
  if (!doubts.every(({ from, to }) => [from, to, end].every((id) => stored.has(id))))
    return { kept: [], tangled: watch?.contested?.filter((path) => !condemned.includes(path)) ?? [] };

  // Nobody edits caches and reports by hand.
  const mayStay = (path: string) => !condemned.includes(path) && !isTestOutput(`./${path}`);
  const changed = [...(await pathsIn(workspace, { from: point, to: end }))].filter(mayStay);
  const ignored = await workspace.ignored(end, changed);
  const conflicts = new Set<string>();
  let merged = point;
  for (const doubt of doubts) {
    const result = await workspace.merge(doubt, merged, { lines: true });
    merged = result.id;
    for (const path of result.conflicts) conflicts.add(path);
  }
  const doubted = await pathsIn(workspace, { from: point, to: merged });
  const paths = changed.filter((path) => doubted.has(path) || conflicts.has(path));
  const { id } = await workspace.compose(point, { from: merged, paths });
  // A conflict in an ignored file, such as a cache, does not refuse the undo.
  const whole = paths.filter((path) => conflicts.has(path) && ignored.has(path));
  return {
    target: (await workspace.compose(id, { from: end, paths: whole })).id,
    kept: paths,
    tangled: paths.filter((path) => conflicts.has(path) && !ignored.has(path)),
  };
}

/** The files that no edit tool wrote, and that have changed again so that the undo does not fit, as a server's output does. */
export async function movedOn(
  workspace: Workspace,
  { point, end, watch }: Turn,
  { target = point, tangled }: Sparing,
  condemned: string[] = [],
): Promise<string[]> {
  if (!target || !end || !watch || !(await workspace.has(end))) return [];
  const sure = new Set([...(watch.edited ?? []), ...condemned]);
  const changed = await workspace.changes(target, end);
  const presumed = changed.filter(({ path, ignored }) => !ignored && !sure.has(path));
  if (presumed.length === 0) return [];
  const { id: present } = await workspace.snapshot({ origin: 'run' });
  const { conflicts } = await workspace.merge({ from: end, to: target }, present, { lines: true });
  const again = await pathsIn(workspace, { from: end, to: present });
  const stuck = new Set([...conflicts, ...tangled.filter((path) => again.has(path))]);
  return presumed.map(({ path }) => path).filter((path) => stuck.has(path));
}
