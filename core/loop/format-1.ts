// A run recorded in format 1 worked in the project itself, and kept its checkpoints in the store of the project's
// root. This takes such a run to where today's loop can go on with it.
import { USUAL_COST_LIMIT } from '../cogs/cost';
import { statIfThere } from '../disk';
import { onDisk } from '../git/names';
import { topOf } from '../git/top';
import { defaultSettings } from '../spec/settings';
import type { RunEvent } from '../track/events';
import { lastWordOn } from '../track/standing';
import type { RunInputs } from './inputs';
import { newerWork } from './marks';
import type { Run } from './run';

export async function migratedInputs(inputs: RunInputs): Promise<RunInputs> {
  const defaults = defaultSettings();
  // Its checkpoints hold one package of a monorepo, whose tests may need the rest.
  const inPlace = (await topOf(inputs.root)).prefix !== '';
  const limits = { ...defaults.limits, ...inputs.settings.limits };
  // Format 1 stored the default as if the user had set it.
  if (limits.cost_usd === USUAL_COST_LIMIT) limits.cost_usd = undefined;
  return { ...inputs, settings: { ...defaults, ...inputs.settings, limits, test_in_place: inPlace } };
}

/** What an agent may have written after the last thing on record: files last changed before its run ended. */
async function unrecorded(run: Run, present: string, until: number): Promise<string[]> {
  const attempt = run.state.attempts.at(-1);
  const cog = run.inputs.settings.cogs.find(({ id }) => id === attempt?.cog);
  if (!attempt || !cog || cog.api || attempt.patch || lastWordOn(attempt)) return [];
  const modified = (path: string) => statIfThere(onDisk(run.workspace.root, path))?.mtimeMs ?? 0;
  return (await newerWork(run, present)).map(({ path }) => path).filter((path) => modified(path) < until);
}

/** Takes the attempt of an interrupted run out of the project, and marks a change that is there to be edited. */
export async function leaveProject(run: Run, past: RunEvent[], endedBy: number): Promise<void> {
  const { workspace, state, id } = run;
  const takenUp = past.some((event) => event.type === 'resume' && event.format !== undefined);
  if (state.start?.format !== 1 || takenUp || !state.tree) return;
  const { start } = run.marks;
  if (state.wait?.editing) {
    // Any event would reopen the run, and the answer may yet be refused.
    state.tree = { ...state.tree, placed: run.latest };
    return;
  }
  if (state.end) return;
  const labels = { origin: 'run', run: id } as const;
  const present = (await workspace.snapshot(labels)).id;
  const left = await workspace.compose(
    run.latest,
    { from: present, paths: await unrecorded(run, present, endedBy) },
    labels,
  );
  const undoes = { kind: 'restore', label: `rolling back run ${id}` } as const;
  const { undo, conflicts } = await workspace.carry(
    { from: left.id, to: start },
    { lines: true, partly: true, undoes },
  );
  const files = (await workspace.changes(start, left.id))
    .map(({ path }) => path)
    .filter((path) => !conflicts.includes(path));
  const told = [
    undo &&
      `The interrupted attempt was taken out of ${files.join(', ')}. If any of that was yours: \`gatehouse undo ${undo}\`.`,
    conflicts.length > 0 && `Left as they are, since they were changed later: ${conflicts.join(', ')}.`,
    `Checkpoint ${start} has the whole project as the run found it.`,
  ].filter(Boolean);
  await run.warn(told.join(' '));
}
