// A person's answer to a turn. Declining takes the turn back.
import { posix } from 'node:path';
import { answerGate } from '../gating/answer';
import type { GateHost } from '../gating/host';
import { topOf } from '../git/top';
import { listText } from '../text';
import type { End } from '../track/events';
import { readView } from '../track/runs';
import { takeBack } from './take-back';
import { openWorkspace } from '../workspace/workspace';
import { holdForHistory } from '../hooks/history';
import { asidesText } from '../hooks/messages';
import { allTurns, isHeld, updateTurn, type Settlement, type TurnOf } from '../hooks/conversation';

type Answer = Parameters<typeof answerGate>[2];

const SETTLEMENTS: Record<string, Settlement> = {
  approve: 'approved',
  decline: 'declined',
  stop: 'dismissed',
};

/** A run may have judged several turns together. The latest goes first. */
async function takeBackAll(root: string, run: string, turns: TurnOf[], tell: (message: string) => void) {
  const { top, prefix } = await topOf(root);
  // The person has said no to the findings. In a file that no edit tool wrote, those are the changes of unknown author.
  const holds = readView(root, run).end?.judged?.holds.filter(({ kind }) => kind !== 'tests') ?? [];
  const condemned = holds
    .flatMap(({ findings }) => findings.map(({ path }) => posix.join(prefix, path)))
    .filter((path) => !turns.some(({ turn }) => turn.watch?.edited?.includes(path)));
  for (const { id, takenBack } of await (await openWorkspace(top)).list()) {
    if (takenBack || !turns.some(({ turn }) => turn.point === id)) continue;
    const { summary, files, notes, undo } = await takeBack(root, { name: id, condemned });
    const paths = files.map(({ path }) => path);
    const changed = `Changed ${listText(paths, 8)}. \`gatehouse undo ${undo}\` brings it back.`;
    for (const message of [undo ? `${summary} ${changed}` : summary, ...notes]) tell(message);
  }
}

/** A turn that failed or was stopped waits for no approval, but it too can be declined, or kept with `stop`. */
export async function answerTurn(root: string, run: string, answer: Answer, host: GateHost): Promise<End> {
  const { top } = await topOf(root);
  const turns = allTurns(top).filter(({ turn }) => turn.run === run);
  const held = turns.find(({ turn }) => isHeld(turn));
  const settled = SETTLEMENTS[answer.decision ?? ''];
  if (!held || !settled) return answerGate(root, run, answer, host);
  const tell = (message: string) =>
    host.onEvent?.({ type: 'notice', level: 'info', message, at: new Date().toISOString() });

  if (settled === 'declined') {
    // Marked first, or the undo would end its record without the answer.
    await updateTurn(top, held, { settled });
    await takeBackAll(root, run, turns, tell).catch(async (error: unknown) => {
      await updateTurn(top, held, { settled: undefined });
      throw error;
    });
  }
  const { end: earlier } = readView(root, run);
  const isOver = earlier?.resumable === false && settled !== 'approved';
  const end = isOver ? earlier : await answerGate(root, run, answer, host);
  if (isOver && settled === 'dismissed') tell('The turn stays, and is no longer reported.');
  // A Gate may refuse what a person answered for a Guard.
  const refusal = settled === 'approved' && end.judged?.outcome !== 'passed' && end.judged?.outcome;
  await updateTurn(top, held, refusal ? { state: refusal } : { settled });
  const note = settled === 'declined' && (await holdForHistory(await openWorkspace(top), held));
  if (note) tell(note);
  if (settled === 'declined' && held.turn.asides?.length) tell(asidesText(held.turn));
  return end;
}
