import type { Task } from './schema';

export type Order =
  /** `earlier` gives, for each task, every task that it waits on, directly or not. */
  | { kind: 'order'; tasks: Task[]; earlier: Map<Task, Set<Task>> }
  /** The ids around the cycle, the first again at the end. */
  | { kind: 'cycle'; ids: string[] };

/** The second check. Tasks keep their listed order where their dependencies allow. Unknown ids are passed over. */
export function orderTasks(tasks: Task[]): Order {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const earlier = new Map<Task, Set<Task>>();
  const visit = (task: Task, path: Task[]): Task[] | undefined => {
    if (earlier.has(task)) return undefined;
    if (path.includes(task)) return [...path.slice(path.indexOf(task)), task];
    const waitsOn = new Set<Task>();
    for (const dependency of task.depends_on.flatMap((id) => byId.get(id) ?? [])) {
      const cycle = visit(dependency, [...path, task]);
      if (cycle) return cycle;
      if (!waitsOn.has(dependency)) earlier.get(dependency)?.forEach((other) => waitsOn.add(other));
      waitsOn.add(dependency);
    }
    earlier.set(task, waitsOn);
    return undefined;
  };
  for (const task of tasks) {
    const cycle = visit(task, []);
    if (cycle) return { kind: 'cycle', ids: cycle.map(({ id }) => id) };
  }
  return { kind: 'order', tasks: [...earlier.keys()], earlier };
}
