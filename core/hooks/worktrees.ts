// An agent may work in several worktrees at one prompt. Each gets a turn of its own, from the first call that reaches it.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Call, Reply, ToolUse } from '../agents/agent';
import { placesIn } from '../agents/shell';
import { statIfThere } from '../disk';
import { isInside, realPathOf, wayFrom } from '../places';
import { stacked } from '../text';
import { digestOf } from '../digest';
import type { Workspace } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { watchFrom } from './authors';
import { editConversation, exclusively, isUnfinished, readConversation, type Turn } from './conversation';
import { gitFile, worktreesOf } from '../git/own-files';
import { SENT_BACK, beginTurn, type Party } from './turn';

function pathsReachedBy({ files, command, folder }: ToolUse): string[] {
  if (files) return files;
  return [folder, ...placesIn(command ?? '').map((word) => resolve(folder, word))].filter(existsSync);
}

/** Starts a turn from a new worktree's first commit, since the command that made it may have edited it too. */
async function asCreated(workspace: Workspace): Promise<Partial<Turn>> {
  const objects = new (await import('../gating/git-objects')).GitObjects(workspace.root);
  const { checkpointsOf } = await import('../gating/git-checkpoints');
  const head = await workspace.head();
  const base = (await objects.log(['%H'], '--walk-reflogs', 'HEAD')).at(-1)?.[0] ?? head.commit;
  if (!base) return {};
  const { id: present } = await workspace.snapshot({ origin: 'run' });
  const { from: start } = await checkpointsOf({ objects, base, change: [] }, workspace, { present });
  return { start, head: { ...head, commit: base }, watch: watchFrom(start) };
}

/** The conversation's latest turn in a worktree. */
const turnIn = (top: string, key: string) => readConversation(top, key)?.turns.at(-1);

/** Begins a turn for the prompt that the turn at `origin` answers, unless another hook has. */
async function join(party: Party, origin: string, call: Call): Promise<void> {
  const { workspace, key } = party;
  const top = workspace.root;
  const [turn, last] = [turnIn(origin, key), turnIn(top, key)];
  if (!turn || (last && last.prompted === turn.prompted)) return;
  const { began, title, prompted } = turn;
  const made = statIfThere(gitFile(top, 'gitdir'))?.mtimeMs ?? 0;
  const isFresh = call.moment === 'after_tool' && made > Date.parse(began);
  await beginTurn(party, title, true, {
    prompted,
    ...(isFresh && { ...(await asCreated(workspace)), began }),
  });
  await editConversation(origin, key, ({ turns }) => {
    const stored = turns.at(-1);
    if (stored) (stored.worktrees ??= []).push(wayFrom(origin, top));
  });
}

/** The worktrees that a call is about, the one that the agent stands in, and those with a turn for the latest prompt. */
function concernedBy({ moment, folders, tool, prompt }: Call, own: string, key: string) {
  const tops = worktreesOf(own).sort((a, b) => b.length - a.length);
  if (tops.length === 1) return { concerned: tops, current: own, joined: tops };
  const holding = (path: string) => tops.find((top) => isInside(top, realPathOf(path))) ?? [];
  const [current = own] = folders.slice(0, 1).flatMap(holding);
  const turns = tops
    .flatMap((top) => [turnIn(top, key) ?? []].flat().map((turn) => ({ top, turn })))
    .sort((a, b) => Number(!a.turn.worktrees) - Number(!b.turn.worktrees));
  const topsWhere = (fits: (turn: Turn) => unknown) =>
    turns.flatMap(({ top, turn }) => (fits(turn) ? top : []));
  const latest = Math.max(...turns.map(({ turn }) => turn.prompted ?? 0));
  const joined = topsWhere(({ prompted = 0 }) => prompted === latest);
  let concerned = joined;
  if (tool) {
    const awaiting = topsWhere(({ watch }) => watch?.claims.some(({ id }) => id === digestOf(tool.id)));
    concerned = [...pathsReachedBy(tool).flatMap(holding), ...awaiting.filter((top) => joined.includes(top))];
  } else if (moment === 'prompt') {
    concerned = [...(prompt?.includes(SENT_BACK) ? [] : [current]), ...topsWhere(isUnfinished)];
  }
  return { concerned: concerned.length > 0 ? [...new Set(concerned)] : [current], current, joined };
}

/** Does the work in each worktree that the call is about, and makes one reply of theirs. */
export async function inWorktrees(
  call: Call,
  { top: own, ...speaker }: Omit<Party, 'workspace'> & { top: string },
  work: (party: Party) => Promise<Reply | void>,
): Promise<Reply> {
  const { concerned, current, joined } = concernedBy(call, own, speaker.key);
  const [origin] = joined;
  const replies: Reply[] = [];
  for (const top of concerned) {
    const party = { ...speaker, workspace: await openWorkspace(top) };
    if (call.tool && origin && !joined.includes(top))
      await exclusively(top, party.key, () => join(party, origin, call));
    const { toAgent, toPerson } = (await work(party)) ?? {};
    const where = (concerned.length > 1 || top !== current) && `That is in the worktree ${top}.`;
    replies.push({
      toAgent: toAgent && stacked(toAgent, where),
      toPerson: toPerson && stacked(toPerson, where),
    });
  }
  const all = (to: keyof Reply) => stacked(...replies.map((reply) => reply[to])) || undefined;
  return { toAgent: all('toAgent'), toPerson: all('toPerson') };
}
