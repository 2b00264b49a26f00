// A turn's work that git keeps outside the files. An undo that passed over it would take back the turn before instead.
import { GitObjects } from '../gating/git-objects';
import { allTurns, lastActive, type Turn } from '../hooks/conversation';
import { pathsIn } from '../hooks/spans';
import type { Point } from './points';

/** Git keeps whole seconds. */
const isSince = (seconds: string, time: string) => Number(seconds) * 1000 + 999 >= Date.parse(time);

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

/** Tells of a turn since this time that left the files as it found them, and its work on a branch or in the stash. */
export async function workSetAside(top: string, since = ''): Promise<string | undefined> {
  const turns = allTurns(top).filter(({ turn }) => turn.began > since && !turn.point && turn.watch?.hasRun);
  if (turns.length === 0) return undefined;
  const format = '--format=%(committerdate:unix) %(refname:short) %(worktreepath)';
  const args = ['for-each-ref', '--no-merged=HEAD', format, 'refs/heads', 'refs/stash'];
  const printed = await new GitObjects(top).git(args).then(String, () => '');
  for (const { conversation, turn } of turns.reverse()) {
    for (const [seconds = '', ref, worktree] of printed.split('\n').map((row) => row.split(' '))) {
      if (worktree || !isSince(seconds, turn.began) || Number(seconds) * 1000 > lastActive(turn)) continue;
      const place = ref === 'stash' ? 'in the stash' : `on ${ref}`;
      return `Could not undo ${conversation.agent}'s turn ${turn.number}. Its work is ${place}, and not in your files. Nothing was changed.`;
    }
  }
  return undefined;
}
