// Which of a run's Cogs does what.
import type { Cog } from '../cogs/types';
import { escalatedTo, passedOver } from '../track/standing';
import type { Run } from './run';

export function cogNamed(run: Run, id: string): Cog {
  return run.cogs.find((cog) => cog.id === id) ?? run.missing(`Cog ${id}`);
}

/** The Cogs that have not been passed over. */
export function ableCogs({ state, cogs }: Run): Cog[] {
  const passed = passedOver(state);
  return cogs.filter(({ id }) => !passed.includes(id));
}

/** The Cogs that make this run's attempts, cheapest first. In a race, each run has one. */
export function workersOf(run: Run): Cog[] {
  const { race } = run.inputs;
  return race ? [cogNamed(run, race.cog)] : ableCogs(run);
}

export function strongestWorker(run: Run): Cog {
  return workersOf(run).at(-1) ?? run.missing('Cog');
}

/** The Cog whose turn it is at a task. */
export function workerFor(run: Run, task: string | undefined): Cog {
  const from = run.cogs.findIndex(({ id }) => id === escalatedTo(run.state, task));
  return workersOf(run).find((cog) => run.cogs.indexOf(cog) >= from) ?? strongestWorker(run);
}
