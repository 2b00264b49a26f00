import type { Task } from '../plan/schema';
import type { TaskState } from '../track/events';
import type { RunView } from '../track/view';

type States = ReadonlyMap<string, TaskState>;

/** Of the tasks that have been started. */
export function taskStates({ tasks }: RunView): States {
  return new Map(tasks.flatMap(({ id, state }) => (state === 'pending' ? [] : [[id, state]])));
}

const isOpen = (task: Task, states: States) => (states.get(task.id) ?? 'running') === 'running';

/** The first task still to do. `tasks` is in dependency order, here and below. */
export function nextTask(tasks: Task[], states: States): Task | undefined {
  return tasks.find((task) => isOpen(task, states));
}

/** The tasks that depend on this one, directly or through others. */
export function dependentsOf(id: string, tasks: Task[]): Task[] {
  const reached = new Set([id]);
  return tasks.filter((task) => task.depends_on.some((other) => reached.has(other)) && reached.add(task.id));
}

/** Which tests an attempt at a task must not break. */
export function heldTo(task: Task, tasks: Task[], states: States): 'nothing' | 'step' | 'baseline' {
  const stillNeeded = (id: string) =>
    dependentsOf(id, tasks).some((other) => other.id !== task.id && isOpen(other, states));
  if (stillNeeded(task.id)) return 'nothing';
  // Breakage inherited from a finished task is for that task's last dependent to mend.
  return tasks.some(({ id }) => states.get(id) === 'done' && stillNeeded(id)) ? 'step' : 'baseline';
}

export function isLastTask(task: Task, tasks: Task[], states: States): boolean {
  return tasks.every((other) => other.id === task.id || states.get(other.id) === 'done');
}
