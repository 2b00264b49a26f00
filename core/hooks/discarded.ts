// What a turn has taken out of the work that nobody had committed.
import { changeBetween } from '../change/change';
import { filesLosingWork } from '../change/dropped-work';
import type { Span, Workspace } from '../workspace/types';
import type { TurnOf } from './conversation';

/** Paths are from the project's root. Files that the conversation's earlier turns created are left out. */
export async function discardedBy(workspace: Workspace, { conversation, turn }: TurnOf, span: Span) {
  const change = await changeBetween(workspace, span, conversation.prefix);
  const losing = [];
  for (const { path, fromTop } of await filesLosingWork(workspace, turn.start, change)) {
    const first = conversation.turns.find(({ watch }) => watch?.edited?.includes(fromTop));
    const isOwn =
      first && (await workspace.has(first.start)) && !(await workspace.version(first.start, fromTop));
    if (!isOwn) losing.push(path);
  }
  return losing;
}
