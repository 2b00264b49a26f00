import { fromRoot } from '../change/change';
import { Refusal } from '../faults';
import { topOf } from '../git/top';
import { allTurns, type Turn } from '../hooks/conversation';
import { withdrawUndone } from '../hooks/withdraw';
import { pointForInterrupted } from '../hooks/undo-point';
import { listText } from '../text';
import { Conflict } from '../workspace/conflict';
import type { UndoNote, Undone } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { latestPoint, namedPoint, pointsOf, type Point } from './points';

/** A run or an undo point by its id, or else the latest of a sort. */
export type Wanted = ({ name: string } | { latest: 'change' | 'restore' }) & {
  /** Also takes back edits of the person's that cannot be parted from a turn's. */
  force?: boolean;
};

/** Paths are from the project's root. */
export interface TakenBack extends Omit<Undone, 'changes'> {
  /** A sentence that says what was done. */
  summary: string;
  /** Sentences on what stays, and on what the person should look at. */
  notes: string[];
  run?: string;
  files: { path: string; change: 'added' | 'modified' | 'deleted' }[];
}

const MOST_NAMED = 8;

const SORTS: Record<'change' | 'restore', { kinds: UndoNote['kind'][]; none: string }> = {
  change: { kinds: ['run', 'turn'], none: "No run's change and no agent's turn is left to undo." },
  restore: { kinds: ['restore'], none: 'No restore is left to undo.' },
};

/** Takes back one thing and nothing done since, or throws a Refusal with nothing changed. */
export async function takeBack(root: string, wanted: Wanted): Promise<TakenBack> {
  if ('latest' in wanted && wanted.latest === 'change')
    await pointForInterrupted(await openWorkspace((await topOf(root)).top));
  const point = choose(root, await pointsOf(root), wanted);
  const shown = (path: string) => fromRoot(point.prefix, path);
  const named = (paths: string[]) => listText(paths.map(shown), MOST_NAMED);
  const turn = allTurns(point.workspace.root).find((each) => each.turn.point === point.id)?.turn;
  const tangled = turn?.watch?.tangled ?? [];
  if (tangled.length > 0 && !wanted.force && !point.takenBack) {
    throw new Refusal(
      `Could not undo ${point.undoes.label}. During it, someone else edited the agent's lines in ${named(tangled)}. Nothing was changed. \`gatehouse undo ${point.id} --force\` takes back both.`,
    );
  }
  try {
    const result = await undoAt(point);
    const { changes, left, gone, ...undone } = result;
    if (point.undoes.kind === 'turn') await withdrawUndone(point.workspace.root, point.id);
    const files = changes.map(({ path, before, after }) => ({
      path: shown(path),
      change: before ? (after ? ('modified' as const) : ('deleted' as const)) : ('added' as const),
    }));
    return {
      summary: summaryOf(undone),
      notes: notesOn(result, turn, named),
      ...undone,
      run: point.run,
      files,
      left: left.map(shown),
      gone: gone.map(shown),
    };
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    const { message } = new Conflict(error.paths.map(shown), error.unsaved.map(shown));
    throw new Refusal(`Could not undo ${point.undoes.label}. ${message}`);
  }
}

function notesOn(
  { changes, left, gone }: Undone,
  turn: Turn | undefined,
  named: (paths: string[]) => string,
) {
  const { others = [], unsure } = turn?.watch ?? {};
  const doubtful = changes.flatMap(({ path, ignored }) =>
    turn && (unsure?.includes(path) ?? !ignored) ? path : [],
  );
  const during = unsure ? "while the agent's commands ran" : 'during the turn';
  return [
    others.length > 0 && `Edits that the agent did not make stay: ${named(others)}.`,
    doubtful.length > 0 && `Any edit that you made to ${named(doubtful)} ${during} went too.`,
    left.length > 0 && `Ignored or too large, and left as they are: ${named(left)}.`,
    gone.length > 0 && `Gone, but not covered, and so not brought back: ${named(gone)}.`,
  ].filter((note) => note !== false);
}

function summaryOf({ undoes: { kind, label }, undo }: Pick<Undone, 'undoes' | 'undo'>): string {
  if (!undo) return `Nothing of ${label} is left to undo.`;
  if (kind !== 'undo') return `Undid ${label}.`;
  return `${label.replace(/^\w+/, (verb) => (verb === 'undoing' ? 'Redid' : 'Undid'))}.`;
}

function choose(root: string, points: Point[], wanted: Wanted): Point {
  if ('name' in wanted) return namedPoint(root, points, wanted.name);
  const { kinds, none } = SORTS[wanted.latest];
  const point = latestPoint(points, kinds);
  if (!point) throw new Refusal(none);
  return point;
}

async function undoAt({ workspace, id, span, run, undoes }: Point): Promise<Undone> {
  if (!span) return workspace.undo(id);
  const made = await workspace.addUndo(span, { run, undoes });
  try {
    return await workspace.undo(made);
  } catch (error) {
    // Otherwise the next `undo` would take this point for the latest change.
    await workspace.remove(made);
    throw error;
  }
}
