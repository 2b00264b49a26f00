import { fromRoot } from '../change/change';
import { Refusal } from '../faults';
import { topOf } from '../git/top';
import { liveCommits } from '../hooks/commits';
import { allTurns, isHeld, type TurnOf } from '../hooks/conversation';
import { holdForHistory } from '../hooks/history';
import { asidesText, commitsText } from '../hooks/messages';
import { reopenAsStrays } from '../hooks/strays';
import { withdrawRun } from '../hooks/withdraw';
import { pointForInterrupted } from '../hooks/undo-point';
import { isManifest } from '../testing/paths';
import { listText } from '../text';
import { Conflict } from '../workspace/conflict';
import { kindOf, type UndoNote, type UndoOptions, type Undone } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { namedPoint, pointsOf, type Point } from './points';
import { workSetAside } from './set-aside';
import { type Obstacle, planFor, WHOLE } from './turn-plan';

/** A run or an undo point by its id, or else the latest of a sort. */
export type Wanted = ({ name: string } | { latest: 'change' | 'restore' }) & {
  /** Also takes back the changes during a turn or a run that may be the person's. */
  force?: boolean;
  /** Does so only for these files, from the top. */
  condemned?: string[];
};

/** Paths are from the project's root. */
export interface TakenBack extends Omit<Undone, 'changes'> {
  /** A sentence that says what was done. */
  summary: string;
  /** Sentences on what stays, and on what the person should look at. */
  notes: string[];
  run?: string;
  /** The undo point, and the files that stay because their changes may be the person's. */
  point: string;
  kept: string[];
  files: { path: string; change: 'added' | 'modified' | 'deleted' }[];
}

/** Gives those of these files of unknown author that the person wants taken back too. */
export type Ask = (label: string, paths: string[]) => Promise<string[]>;

/** The undo of this point needs a person's word on changes that may be theirs. */
export class Doubted extends Refusal {
  constructor(
    message: string,
    readonly point: string,
  ) {
    super(message);
  }
}

const MOST_NAMED = 8;

const SORTS: Record<'change' | 'restore', { kinds: UndoNote['kind'][]; none: string }> = {
  change: { kinds: ['run', 'turn'], none: "No run's change and no agent's turn is left to undo." },
  restore: { kinds: ['restore'], none: 'No restore is left to undo.' },
};

async function planAsking(point: Point, turnOf: TurnOf, wanted: Wanted, ask?: Ask) {
  const plan = await planFor(point, turnOf, { ...wanted, canAsk: !!ask });
  if (!ask || plan.kept.length === 0) return plan;
  const shown = (path: string) => fromRoot(point.prefix, path);
  const chosen = new Set(await ask(point.undoes.label, plan.kept.map(shown)));
  const condemned = plan.kept.filter((path) => chosen.has(shown(path)));
  return planFor(
    point,
    turnOf,
    condemned.length === plan.kept.length ? { force: true } : { condemned, canAsk: true },
  );
}

/** Takes back one thing and nothing done since, or throws a Refusal with nothing changed. */
export async function takeBack(root: string, wanted: Wanted, ask?: Ask): Promise<TakenBack> {
  const { point, earlier } = await choose(root, wanted);
  const shown = (path: string) => fromRoot(point.prefix, path);
  const named = (paths: string[]) => listText(paths.map(shown), MOST_NAMED);
  const turnOf = allTurns(point.workspace.root).find((each) => each.turn.point === point.id);
  const turn = turnOf?.turn;
  const { workspace, id } = point;
  const { target, kept, moved, suspects, forced, obstacle } = turnOf
    ? await planAsking(point, turnOf, wanted, ask)
    : WHOLE;
  const staying = [...kept, ...moved];
  const theirs = (!wanted.force && point.theirs) || [];
  const cannot = `Could not undo ${point.undoes.label}.`;
  const byForce = `\`gatehouse undo ${id} --force\``;
  if (obstacle) {
    const why = obstacleText(obstacle.kind, obstacle.paths.map(shown), byForce);
    const mayPass = obstacle.kind === 'only unknown' || obstacle.kind === 'stashed';
    const message = `${cannot} ${why}${mayPass ? wayTo(earlier) : ''}`;
    throw kept.length > 0 ? new Doubted(message, id) : new Refusal(message);
  }
  const { changes, left, gone, ...undone } = await undoAt(point, {
    target,
    keep: [...moved, ...theirs],
  }).catch((error: unknown) => {
    if (!(error instanceof Conflict)) throw error;
    throw new Refusal(`${cannot} ${new Conflict(error.paths.map(shown), error.unsaved.map(shown)).message}`);
  });
  if (turnOf && isHeld(turnOf.turn)) {
    await withdrawRun(workspace.root, turnOf, 'The turn was undone.');
    // A finding in what stays must not end with its turn.
    if (staying.length > 0) await reopenAsStrays(workspace, { from: id, paths: staying });
  }

  // A declined turn is looked at once its answer is recorded.
  const history = turnOf && !turnOf.turn.settled && (await holdForHistory(workspace, turnOf));

  const others = turn?.watch?.others.filter((path) => !staying.includes(path)) ?? [];
  const presumed = changes.flatMap(({ path, ignored }) =>
    turn && !kept.includes(path) && (turn.watch ? forced.includes(path) : !ignored) ? path : [],
  );
  const manifests = changes.map(({ path }) => path).filter(isManifest);
  const notes = [
    history,
    turn && (asidesText(turn) || (!history && commitsText(await liveCommits(workspace, turn)))),
    theirs.length > 0 &&
      `Files that only you changed stay: ${named(theirs)}. ${byForce} takes them back too.`,
    moved.length > 0 &&
      `Changed again since, perhaps not the agent's, and left as they are: ${named(moved)}.`,
    kept.length > 0 &&
      `Changes of unknown author may be yours, and stay: ${named(kept)}. ${byForce} takes them back too.`,
    suspects.length > 0 && 'The tests that it broke may still fail. `gatehouse gate` tells.',
    others.length > 0 && `Edits that the agent did not make stay: ${named(others)}.`,
    presumed.length > 0 && `Any edit that you made to ${named(presumed)} during the turn went too.`,
    left.length > 0 && `Ignored or too large, and left as they are: ${named(left)}.`,
    gone.length > 0 && `Gone, but not covered, and so not brought back: ${named(gone)}.`,
    manifests.length > 0 &&
      `The installed packages did not change with ${named(manifests)}. Install them again.`,
  ];
  return {
    summary: summaryOf(undone),
    notes: notes.flatMap((note) => note || []),
    ...undone,
    run: point.run,
    point: id,
    kept: [...kept, ...theirs].map(shown),
    files: changes.map((change) => ({ path: shown(change.path), change: kindOf(change) })),
    left: [...left, ...moved].map(shown),
    gone: gone.map(shown),
  };
}

function obstacleText(kind: Obstacle['kind'], paths: string[], byForce: string): string {
  const named = listText(paths, MOST_NAMED);
  switch (kind) {
    case 'tangled':
      return `During it, you or a pull may have edited the agent's lines in ${named}. Nothing was changed. ${byForce} takes back both.`;
    case 'breaks':
      return `It broke tests through ${named}, where the change may be yours. Nothing was changed. ${byForce} takes that back too.`;
    case 'only unknown':
      return `Its changes are of unknown author, may be yours, and stay: ${named}. ${byForce} takes them back.`;
    case 'stashed':
      return `Its change is in the stash. Nothing was changed. Bring it back first, or ${byForce} counts the turn as undone.`;
    case 'newer':
      return new Conflict(paths).message;
    case 'only newer':
      return `${new Conflict(paths).message} ${byForce} leaves that, and counts the turn as undone.`;
  }
}

function summaryOf({ undoes: { kind, label }, undo }: Pick<Undone, 'undoes' | 'undo'>): string {
  if (!undo) return `Nothing of ${label} is left to undo.`;
  if (kind !== 'undo') return `Undid ${label}.`;
  return `${label.replace(/^\w+/, (verb) => (verb === 'undoing' ? 'Redid' : 'Undid'))}.`;
}

const wayTo = (point?: Point) =>
  point ? ` \`gatehouse undo ${point.id}\` takes back ${point.undoes.label}.` : '';

/** The point that is meant, and the one of its sort that would be next. */
async function choose(root: string, wanted: Wanted): Promise<{ point: Point; earlier?: Point }> {
  if ('name' in wanted) return { point: namedPoint(root, await pointsOf(root), wanted.name) };
  const { top } = await topOf(root);
  const isChange = wanted.latest === 'change';
  if (isChange) await pointForInterrupted(await openWorkspace(top));
  const points = await pointsOf(root);
  const { kinds, none } = SORTS[wanted.latest];
  const [point, earlier] = points.filter(
    ({ undoes, takenBack }) => kinds.includes(undoes.kind) && !takenBack,
  );
  const aside = isChange && (await workSetAside(top, points[0]?.created));
  if (aside) throw new Refusal(aside + wayTo(point));
  const newest = points.find(({ undoes, takenBack }) => undoes.kind !== 'undo' && !takenBack);
  if (isChange && newest && newest !== point)
    throw new Refusal(
      `The latest change is neither a run's nor a turn's. Nothing was changed.${wayTo(newest)}${wayTo(point)}`,
    );
  if (!point) throw new Refusal(none);
  return { point, earlier };
}

async function undoAt({ workspace, id, span, run, undoes }: Point, options: UndoOptions): Promise<Undone> {
  if (!span) return workspace.undo(id, options);
  const made = await workspace.addUndo(span, { run, undoes });
  try {
    return await workspace.undo(made);
  } catch (error) {
    // Otherwise the next `undo` would take this point for the latest change.
    await workspace.remove(made);
    throw error;
  }
}
