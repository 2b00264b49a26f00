// A turn's undo point, which `gatehouse undo` takes back.
import type { Workspace } from '../workspace/types';
import { endOf } from './authors';
import { allTurns, lastActive, setByEnd, updateTurn, type Turn, type TurnOf } from './conversation';
import { withChange } from './spans';

/** The turn's start, with the turns that other conversations finished meanwhile, so that its undo leaves those. */
async function ownStart(workspace: Workspace, { conversation, turn }: TurnOf): Promise<string> {
  const others = allTurns(workspace.root)
    .filter((other) => other.conversation.key !== conversation.key)
    .map((other) => other.turn)
    .filter(({ ended = '' }) => ended > turn.began)
    .sort((a, b) => Date.parse(a.ended ?? '') - Date.parse(b.ended ?? ''));
  const points = others.length > 0 ? await workspace.list() : [];
  let start = turn.start;
  for (const { point, end } of others) {
    if (point && end && points.some(({ id, takenBack }) => id === point && !takenBack))
      start = await withChange(workspace, start, { from: point, to: end });
  }
  // The turn's own start has these files with every edit of others, the person's later ones included.
  const { others: edited = [], contested = [] } = turn.watch ?? {};
  const paths = start === turn.start ? [] : edited.filter((path) => !contested.includes(path));
  return paths.length > 0 ? (await workspace.compose(start, { from: turn.start, paths })).id : start;
}

/** Makes the turn end at this checkpoint, or with none, as it began. Gives what is to be stored of that. */
export async function endAt(
  workspace: Workspace,
  turnOf: TurnOf,
  end: string | undefined,
  { run, unfinished }: { run?: string; unfinished?: boolean },
): Promise<Pick<Turn, 'end' | 'point' | 'ended'>> {
  const { conversation, turn } = turnOf;
  const span = end && { from: await ownStart(workspace, turnOf), to: end };
  let point: string | undefined;
  if (span && (await workspace.changes(span.from, span.to)).length > 0) {
    const label = `${conversation.agent}'s ${unfinished ? 'unfinished ' : ''}turn ${turn.number}`;
    point = await workspace.addUndo(span, { run, undoes: { kind: 'turn', label }, replacing: turn.point });
  } else if (turn.point && (await workspace.has(turn.point))) {
    await workspace.remove(turn.point);
  }
  return { end, point, ended: new Date().toISOString() };
}

/** Whether the agent may have gone on editing since the turn's undo point, if it has one, was made. */
export function isAheadOfPoint({ state, ended }: Turn): boolean {
  return state === 'sent_back' || (state === 'working' && !ended);
}

/** No hook fires when an agent is interrupted. If nothing has been done since that turn, it is what an undo means. */
export async function pointForInterrupted(workspace: Workspace): Promise<void> {
  const top = workspace.root;
  const latest = (await workspace.list()).find(
    ({ undoes, takenBack }) =>
      undoes?.kind === 'run' || undoes?.kind === 'turn' || (undoes && undoes.kind !== 'undo' && !takenBack),
  );
  const interrupted = allTurns(top).filter(
    ({ turn }) => isAheadOfPoint(turn) && lastActive(turn) >= Date.parse(latest?.created ?? turn.began),
  );
  for (const found of interrupted.toReversed()) {
    const end = (await workspace.has(found.turn.start)) && (await endOf(workspace, found.turn));
    if (end)
      return updateTurn(top, found, {
        ...(await endAt(workspace, found, end, { unfinished: true })),
        ...setByEnd(found.turn),
        state: 'working',
      });
  }
}
