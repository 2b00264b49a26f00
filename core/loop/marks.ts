// How a run's checkpoints follow the project while the run is away from it.
import { listChanged } from '../git/listings';
import { Conflict } from '../workspace/conflict';
import type { Marks } from '../track/events';
import { changeBetween } from '../change/change';
import { pathsIn } from '../hooks/spans';
import { oneLine } from '../text';
import type { UndoNote } from '../workspace/types';
import type { Run } from './run';

const labelsOf = ({ id }: Run) => ({ origin: 'run', run: id }) as const;

export function undoNoteOf({ id, inputs }: Run): UndoNote {
  return { kind: 'run', label: inputs.goal ? `run ${id} (${oneLine(inputs.goal, 60)})` : `run ${id}` };
}

export async function snapshot(run: Run, label?: string): Promise<string> {
  return (await run.withProject(() => run.workspace.snapshot({ ...labelsOf(run), label }))).id;
}

/** The files that the user has changed in the project since the run last looked. */
export async function newerWork({ workspace, prefix, inProject }: Run, present: string) {
  const { files } = await changeBetween(workspace, { from: inProject, to: present }, prefix);
  return files.filter(({ ignored, role }) => !ignored && role !== 'output');
}

/** The branch that the run works on, if another is checked out at `present`. */
export async function branchLeft({ workspace, marks }: Run, present: string): Promise<string | undefined> {
  const [then, now] = [await workspace.head(marks.start), await workspace.head(present)];
  return then.branch === now.branch
    ? undefined
    : (then.branch?.replace('refs/heads/', '') ?? 'a detached HEAD');
}

/** The run's marks with its work on the project as it is at `present`. Throws a Conflict if that does not fit. */
export async function rebased(run: Run, marks: Marks, present: string): Promise<Marks> {
  const { workspace, inProject } = run;
  const unmoved = (await newerWork(run, present)).length === 0 && !(await branchLeft(run, present));
  if (unmoved) return marks;
  const onto = async (mark: string) => {
    if (mark === inProject) return present;
    const { id, conflicts } = await workspace.merge({ from: inProject, to: mark }, present, {
      ...labelsOf(run),
      lines: true,
    });
    if (conflicts.length > 0) throw new Conflict(conflicts);
    return id;
  };
  // What a person was given to edit stays part of the change, so that the Gates go on seeing it.
  const given = (await workspace.changes(marks.start, inProject)).map(({ path }) => path);
  const start = marks.placed
    ? (await workspace.compose(present, { from: marks.start, paths: given }, labelsOf(run))).id
    : present;
  const step = marks.step === marks.start ? start : await onto(marks.step);
  const candidate = marks.candidate && (await onto(marks.candidate));
  return { ...marks, start, step, candidate, placed: marks.placed && present };
}

/** The files that a commit, a pull or a switch has changed since the run last looked. */
async function committedSince({ workspace, inProject }: Run, present: string): Promise<Set<string>> {
  const [then, now] = [(await workspace.head(inProject)).commit, (await workspace.head(present)).commit];
  if (!then || !now || then === now) return new Set();
  return new Set(await listChanged(workspace.root, then, now).catch(() => []));
}

/** The marks with what a person has changed since they were given the change to edit, short of other commits. */
export async function withEdit(run: Run, present: string): Promise<Marks> {
  const { workspace, marks, inProject } = run;
  const newer = (await newerWork(run, present)).map(({ fromTop }) => fromTop);
  if (newer.length === 0 && !(await branchLeft(run, present))) return marks;
  const committed = await committedSince(run, present);
  const given = (await workspace.changes(marks.start, inProject)).map(({ path }) => path);
  const joining = newer.filter((path) => !committed.has(path) && !given.includes(path));
  const paths = [...given, ...joining];
  const asIn = async (from: string) => (await workspace.compose(present, { from, paths }, labelsOf(run))).id;
  const start = await asIn(marks.start);
  const step = marks.step === marks.start ? start : await asIn(marks.step);
  const theirs = [...new Set([...(marks.theirs ?? []), ...joining])];
  return { ...marks, start, step, candidate: present, placed: present, theirs };
}

/** The marks once `to` is in the project in place of what the person was given, with an undo point for it all. */
export async function placing(run: Run, marks: Marks, to: string): Promise<Marks> {
  const { workspace, id } = run;
  const { start, placed = start, undo: replacing } = marks;
  await workspace.carry({ from: placed, to });
  const written = await pathsIn(workspace, { from: placed, to });
  const changed = await pathsIn(workspace, { from: start, to });
  const theirs = marks.theirs?.filter((path) => changed.has(path) && !written.has(path));
  const undo = await workspace.addUndo(
    { from: start, to },
    { run: id, undoes: undoNoteOf(run), replacing, theirs },
  );
  return { ...marks, placed: to, undo, theirs };
}
