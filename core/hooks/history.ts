// An undo leaves a turn's commits in the history, so a finding in them stays open.
import { posix } from 'node:path';
import type { Workspace } from '../workspace/types';
import { supersededAt } from './commits';
import { isHeld, updateTurn, type TurnOf } from './conversation';
import { Judge } from './judge';
import { inHistoryText } from './messages';
import { standingBeside } from './open-turns';
import { withdrawRun } from './withdraw';

/** Keeps an undone turn open if its commits hold a secret, and gives the message for the person. */
export async function holdForHistory(workspace: Workspace, turnOf: TurnOf): Promise<string | undefined> {
  const { conversation, turn } = turnOf;
  if (!turn.commits || turn.state === 'passed' || (turn.settled ?? 'declined') !== 'declined')
    return undefined;
  const { id: present } = await workspace.snapshot({ origin: 'run' });
  const undone = { conversation, turn: { ...turn, inHistory: true } };
  const committed = (await supersededAt(workspace, present, undone.turn))?.files.map(({ path }) => path);
  if (!committed) return undefined;
  const open = (await standingBeside(workspace, turnOf)).stored.filter((other) => isHeld(other.turn));
  const judge = new Judge(workspace, open, new AbortController().signal);
  const { run, verdict } = await judge.gate(undone, { from: present, to: present }, { again: true });
  const holds = verdict.holds.filter(({ findings }) =>
    findings.some(({ path }) => committed.includes(posix.join(conversation.prefix, path))),
  );
  if (holds.length === 0) {
    await withdrawRun(workspace.root, turnOf, 'The turn was undone.', run);
    return undefined;
  }
  // The person may have been given a run's id by an earlier undo.
  const update = { state: verdict.outcome, run: turn.inHistory ? turn.run : run, confirmed: present };
  await updateTurn(workspace.root, turnOf, { ...update, inHistory: true, settled: undefined });
  return inHistoryText(turn, holds);
}
