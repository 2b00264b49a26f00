import { Fault, Refusal } from '../faults';
import { allTurns, isHeld, rootOf, type TurnOf } from './conversation';

/** Ends the record of a judgement, if it still waits. */
export async function withdrawRun(
  top: string,
  { conversation, turn }: TurnOf,
  reason: string,
  run = turn.run,
) {
  if (run === undefined) return;
  const { withdraw } = await import('../gating/answer');
  const host = { origin: 'cli' as const, signal: new AbortController().signal };
  await withdraw(rootOf(top, conversation), run, reason, host).catch((error: unknown) => {
    if (!(error instanceof Fault || error instanceof Refusal)) throw error;
  });
}

/** Ends the open question about a turn that has been undone. */
export async function withdrawUndone(top: string, point: string): Promise<void> {
  const undone = allTurns(top).find(({ turn }) => turn.point === point && isHeld(turn));
  if (undone) await withdrawRun(top, undone, 'The turn was undone.');
}
