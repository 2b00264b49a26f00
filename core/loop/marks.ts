// How a run's checkpoints follow the project while the run is away from it.
import { Conflict } from '../workspace/conflict';
import type { Marks } from '../track/events';
import { changeBetween } from '../change/change';
import type { Run } from './run';

const labelsOf = ({ id }: Run) => ({ origin: 'run', run: id }) as const;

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

/** The marks with what a person has changed in the project, since they were given the change to edit. */
export async function withEdit(run: Run, present: string): Promise<Marks> {
  const paths = (await newerWork(run, present)).map(({ fromTop }) => fromTop);
  if (paths.length === 0) return run.marks;
  const { id } = await run.workspace.compose(run.inProject, { from: present, paths }, labelsOf(run));
  return { ...run.marks, candidate: id, placed: id };
}
