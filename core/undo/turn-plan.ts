// Decides how much of a turn its undo takes back, or why it must not go ahead.
import { isCode } from '../change/role';
import { isHeld, type TurnOf } from '../hooks/conversation';
import { verdictOf } from '../hooks/open-turns';
import { pathsIn } from '../hooks/spans';
import { movedOn, sparingFor, type Sparing } from './doubts';
import type { Point } from './points';
import { isStashed } from './set-aside';

export interface Obstacle {
  /**
   * `tangled`: what would stay touches the agent's lines. `breaks`: it is what broke the tests. `newer`: the same, for
   * files that have changed again. `only newer` and `only unknown`: nothing but such files is left to undo. `stashed`:
   * its change may come back.
   */
  kind: 'tangled' | 'breaks' | 'newer' | 'only newer' | 'only unknown' | 'stashed';
  paths: string[];
}

/** Paths are from the top. */
export interface TurnPlan {
  /** What the undo goes back to, in place of its point. */
  target?: string;
  /** Files that stay: their changes are of unknown author, or they have changed again since. */
  kept: string[];
  moved: string[];
  /** Code among those, if the turn broke tests. */
  suspects: string[];
  /** Files whose changes of unknown author go too. */
  forced: string[];
  obstacle?: Obstacle;
}

export const WHOLE: TurnPlan = { kept: [], moved: [], suspects: [], forced: [] };

const without = (paths: string[], others: string[]) => paths.filter((path) => !others.includes(path));

export async function planFor(
  point: Point,
  turnOf: TurnOf,
  { force, condemned, canAsk }: { force?: boolean; condemned?: string[]; canAsk?: boolean },
): Promise<TurnPlan> {
  const [{ workspace, id }, { turn }] = [point, turnOf];
  if (!force && !point.takenBack && (await isStashed(point, turn)))
    return { ...WHOLE, obstacle: { kind: 'stashed', paths: [] } };
  const sparing: Sparing = force
    ? { kept: [], tangled: [] }
    : await sparingFor(workspace, turnOf, { condemned, canAsk });
  const { target } = sparing;
  const moved = await movedOn(workspace, turn, sparing, condemned);
  const [kept, tangled] = [without(sparing.kept, moved), without(sparing.tangled, moved)];
  const isOpen = isHeld(turn) || turn.settled === 'declined';
  const brokeTests = isOpen && verdictOf(workspace.root, turnOf)?.tests?.broken.length;
  const forced = (turn.watch?.contested ?? []).filter((path) => force || condemned?.includes(path));
  const plan = {
    target,
    kept,
    moved,
    forced,
    suspects: brokeTests ? [...kept, ...moved].filter(isCode) : [],
  };
  if (tangled.length > 0) return { ...plan, obstacle: { kind: 'tangled', paths: tangled } };
  if (kept.length + moved.length === 0) return plan;

  const going = without([...(await pathsIn(workspace, { from: target ?? id, to: turn.end ?? id }))], moved);
  // Otherwise the finding would end, and the next turn would take the broken tests for old ones.
  if (plan.suspects.length > 0 && !going.some(isCode)) {
    const newer = moved.filter(isCode);
    return {
      ...plan,
      obstacle: newer.length > 0 ? { kind: 'newer', paths: newer } : { kind: 'breaks', paths: plan.suspects },
    };
  }
  if (going.length > 0 || force) return plan;
  if (moved.length > 0) return { ...plan, obstacle: { kind: 'only newer', paths: moved } };
  // A person who has chosen files has also chosen to keep the others.
  return condemned ? plan : { ...plan, obstacle: { kind: 'only unknown', paths: kept } };
}
