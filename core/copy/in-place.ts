// Tests of one repository take turns, since they share ports and databases. With `test_in_place`, a turn also
// covers the time for which a change's files are in the project.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../disk';
import { projectHome } from '../home';
import { dropBytecode, dropStaleBuilds } from '../testing/caches';
import { Conflict } from '../workspace/conflict';
import { withLock } from '../workspace/lock';
import type { Span, Workspace } from '../workspace/types';
import { writeWhole } from '../write-whole';

type Warn = (message: string) => Promise<void>;

/** Says what is in the project for the tests. It outlives a kill, so that the next command can take that out. */
const noteOf = ({ root }: Pick<Workspace, 'root'>) => join(projectHome(root), 'in-place.json');

async function takeOut(workspace: Workspace, warn: Warn): Promise<void> {
  const note = readIfThere(noteOf(workspace));
  if (!note) return;
  const { from, to } = JSON.parse(note.toString()) as Span;
  const { conflicts } = await workspace.carry({ from: to, to: from }, { lines: true, partly: true });
  // What was built from the change must not decide the user's own next test run.
  const paths = (await workspace.changes(from, to)).map(({ path }) => path);
  dropStaleBuilds(workspace.root, paths);
  dropBytecode(workspace.root, paths, process.env);
  rmSync(noteOf(workspace));
  if (conflicts.length > 0) {
    await workspace.rename(from, 'Before tests in place');
    await warn(
      `You changed ${conflicts.join(', ')} while other code was in the project for its tests. Your version stays, and may hold lines of that code. Checkpoint ${from} has what was there before.`,
    );
  }
}

export async function inTurn<T>(
  workspace: Workspace,
  { signal, warn }: { signal: AbortSignal; warn: Warn },
  work: () => Promise<T>,
): Promise<T> {
  const turn = () => takeOut(workspace, warn).then(work);
  return withLock(join(projectHome(workspace.root), 'turns'), turn, { signal, patienceMs: Infinity });
}

/** For work that reads or writes the project, and must find nobody's attempt in it. */
export function withoutAttempts<T>(
  workspace: Workspace,
  options: { inPlace: boolean; signal: AbortSignal; warn: Warn },
  work: () => Promise<T>,
): Promise<T> {
  return options.inPlace || existsSync(noteOf(workspace)) ? inTurn(workspace, options, work) : work();
}

/** For a reader that needs no checkpoints: returns once nobody's attempt is in the project. */
export async function awaitOwnFiles(
  top: string,
  options: { signal: AbortSignal; warn: Warn },
): Promise<void> {
  if (!existsSync(noteOf({ root: top }))) return;
  const { openWorkspace } = await import('../workspace/workspace');
  await inTurn(await openWorkspace(top), options, async () => {});
}

/** Call it inside `inTurn`. Throws a Conflict, with nothing changed, if the user has newer work in one of the files. */
export async function whileInProject<T>(
  workspace: Workspace,
  change: Span,
  { run, warn }: { run: string; warn: Warn },
  work: () => Promise<T>,
): Promise<T> {
  if (change.from === change.to) return work();
  // Compared with the present tree, so that an identical edit of the user's is not taken out afterwards.
  const present = (await workspace.snapshot({ origin: 'run', run })).id;
  const { id: placed, conflicts } = await workspace.merge(change, present, { origin: 'run', run });
  if (conflicts.length > 0) throw new Conflict(conflicts);
  const placement = { from: present, to: placed };
  writeWhole(noteOf(workspace), JSON.stringify(placement));
  await workspace.carry(placement).catch((error: unknown) => {
    if (error instanceof Conflict) rmSync(noteOf(workspace));
    throw error;
  });
  try {
    return await work();
  } finally {
    await takeOut(workspace, warn);
  }
}
