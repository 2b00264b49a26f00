import { Refusal } from '../faults';
import { isWithin } from '../git/names';
import type { SnapshotOptions, Workspace } from './types';

/**
 * Puts the change between two checkpoints on today's tree, exactly and entirely. A file that someone has changed
 * since, to anything but what the change would make it, refuses the whole of it.
 */
export async function carry(
  workspace: Workspace,
  { from, to }: { from: string; to: string },
  { present: given, ...options }: SnapshotOptions & { present?: string } = {},
): Promise<{ undo: string; after: string }> {
  const pathsBetween = async (a: string, b: string) =>
    new Set((await workspace.changes(a, b)).map(({ path }) => path));
  const wanted = await pathsBetween(from, to);
  const label = options.label ?? 'Before applying a change';
  const present = given ?? (await workspace.snapshot({ origin: 'undo', label, run: options.run })).id;
  try {
    const [sinceFrom, sinceTo] = [await pathsBetween(from, present), await pathsBetween(to, present)];
    const gaps = new Set((await workspace.uncovered(present)).map((path) => path.replace(/\/$/, '')));
    const edited = [...wanted].filter(
      (path) => (sinceFrom.has(path) && sinceTo.has(path)) || isWithin(path, gaps),
    );
    const after = await workspace.compose(
      present,
      { from: to, paths: [...wanted] },
      { origin: options.origin ?? 'run', run: options.run },
    );
    const paths = [...(await pathsBetween(present, after.id))];
    // A file that takes a folder's place would take the folder's newer files with it.
    const conflicts = [...edited, ...paths.filter((path) => !wanted.has(path))];
    if (conflicts.length > 0) {
      throw new Refusal(
        `The change was not applied, because it would overwrite newer work in ${conflicts.join(', ')}.`,
      );
    }
    const { undo = present } = await workspace.restore(after.id, { present, paths, strict: true });
    return { undo, after: after.id };
  } catch (error) {
    if (error instanceof Refusal && !given && !options.run) await workspace.remove(present);
    throw error;
  }
}
