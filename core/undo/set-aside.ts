// Finds a turn's work in a stash, a branch or another worktree, so that an undo does not skip to the turn before.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { GitObjects } from '../gating/git-objects';
import {
  allTurns,
  isUnfinished,
  lastActive,
  readConversation,
  type Turn,
  type TurnOf,
} from '../hooks/conversation';
import { isSince } from '../hooks/provenance';
import { pathsIn } from '../hooks/spans';
import type { Point } from './points';

/** Whether a file that the turn changed is as before it, and is in a stash that was made since. */
export async function isStashed({ workspace, id }: Point, { began, end = id }: Turn): Promise<boolean> {
  const objects = new GitObjects(workspace.root);
  const entries = await objects.log(['%H', '%P', '%ct'], '--walk-reflogs', 'refs/stash').catch(() => []);
  const stashed = new Set<string>();
  for (const [hash = '', parents = '', seconds = ''] of entries) {
    if (!isSince(seconds, began)) continue;
    const [base = '', , untracked] = parents.split(' ');
    for (const { path } of await objects.differences('diff-tree', ['-r', base, hash])) stashed.add(path);
    for (const path of untracked ? await objects.paths(untracked) : []) stashed.add(path);
  }
  if (stashed.size === 0) return false;
  const { id: present } = await workspace.snapshot({ origin: 'run' });
  const merged = await workspace.merge({ from: end, to: id }, present, { lines: true });
  const here = new Set([
    ...merged.conflicts,
    ...(await pathsIn(workspace, { from: present, to: merged.id })),
  ]);
  return (await workspace.changes(id, end)).some(({ path }) => stashed.has(path) && !here.has(path));
}

/** `stashed` is when the latest stash was made, in seconds. */
function placeOfWork(top: string, { conversation, turn }: TurnOf, stashed?: string): string | undefined {
  const { asides = [], worktrees = [], watch, began } = turn;
  if (asides[0]) return `on ${asides[0].branch}`;
  const hasWork = (there: Turn) => there.began >= began && (there.point ?? isUnfinished(there));
  const worktree = worktrees
    .map((way) => resolve(top, way))
    .find((other) => existsSync(other) && readConversation(other, conversation.key)?.turns.some(hasWork));
  if (worktree) return `in the worktree ${worktree}`;
  return watch?.hasRun && stashed && isSince(stashed, began) && Number(stashed) * 1000 <= lastActive(turn)
    ? 'in the stash'
    : undefined;
}

/** The reason to refuse an undo, if a turn since this time changed no file here but left work elsewhere. */
export async function workSetAside(top: string, since = ''): Promise<string | undefined> {
  const stashed = await new GitObjects(top).answer('log', '-1', '--format=%ct', 'refs/stash');
  for (const { conversation, turn } of allTurns(top).reverse()) {
    const place = turn.began > since && !turn.point && placeOfWork(top, { conversation, turn }, stashed);
    if (place)
      return `Could not undo ${conversation.agent}'s turn ${turn.number}. Its work is ${place}, and not in your files. Nothing was changed.`;
  }
  return undefined;
}
