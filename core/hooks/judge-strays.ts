import { join } from 'node:path';
import { GitObjects } from '../gating/git-objects';
import { isJudgedFile } from '../gating/subject';
import { uncommittedSince } from '../gating/uncommitted';
import type { Span, Workspace } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { allTurns, lastActive, type TurnOf } from './conversation';
import { Judge } from './judge';
import { strayText } from './messages';
import { verdictOf } from './open-turns';
import { savesSince } from './saves';
import { pathsIn } from './spans';
import type { Baseline } from './strays';

/** Whether a file's change since the baseline is explained: by a save, a turn, Gatehouse itself or a commit. */
async function explanations(workspace: Workspace, own: TurnOf, { checkpoint, at }: Baseline) {
  const top = workspace.root;
  const { start, watch } = own.turn;
  const checkpoints = await workspace.list();
  const kept = new Set(checkpoints.map(({ id }) => id));
  const changedIn = (spans: Span[]) =>
    pathsIn(workspace, ...spans.filter(({ from, to }) => kept.has(from) && kept.has(to)));

  const meanwhile = allTurns(top).filter(({ conversation, turn }) =>
    conversation.key === own.conversation.key && turn.number === own.turn.number
      ? Date.parse(turn.began) < at
      : lastActive(turn) > at,
  );
  const byTurns = await changedIn(
    meanwhile.map(({ turn }) => ({ from: turn.start, to: turn.end ?? turn.watch?.seen ?? turn.start })),
  );
  // An undo, a restore or a run's change leaves a checkpoint of what it found.
  const point = checkpoints.findLast(
    ({ undoes, created }) => undoes && undoes.kind !== 'turn' && Date.parse(created) > at,
  );
  const byGatehouse = await changedIn(point ? [{ from: point.id, to: start }] : []);
  // The agent may have committed what changed during its turn.
  const duringTurn = new Set(point && point.created > own.turn.began ? [] : watch?.others);
  const [before, now] = [await workspace.head(checkpoint), await workspace.head(watch?.seen ?? start)];
  const uncommitted =
    now.commit && now.commit !== before.commit
      ? new Set((await uncommittedSince(new GitObjects(top), now.commit)).map(({ path }) => path))
      : undefined;
  const saves = savesSince(at);
  return (path: string) =>
    saves.get(join(top, path)) === 'alone' ||
    byTurns.has(path) ||
    (!duringTurn.has(path) && (byGatehouse.has(path) || uncommitted?.has(path) === false));
}

/** What the Gates have against the changes since the baseline that nothing explains. */
export async function judgeStrays(top: string, own: TurnOf, baseline: Baseline, signal: AbortSignal) {
  const workspace = await openWorkspace(top);
  const { turn } = own;
  const isExplained = await explanations(workspace, own, baseline);
  const changes = (await workspace.changes(baseline.checkpoint, turn.start)).filter(isJudgedFile);
  const paths = changes.map(({ path }) => path).filter((path) => !isExplained(path));
  if (paths.length === 0) return undefined;
  const { id: from } = await workspace.compose(turn.start, { from: baseline.checkpoint, paths });
  // A test that was failing when the turn began may have been broken by these changes.
  const { old = [], unsure = [] } = verdictOf(top, own)?.tests ?? {};
  const tests = !!turn.isApart || old.length + unsure.length > 0;
  const { holds } = await new Judge(workspace, [], signal).tryOut(own, { from, to: turn.start }, { tests });
  return holds.length > 0 ? strayText(holds, paths) : undefined;
}
