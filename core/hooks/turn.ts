// The start of a turn, and its end as far as no judgement is needed. This runs at every prompt, so it loads little.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../faults';
import { isInside } from '../places';
import { looksRandom } from '../secrets/looks';
import { replaced } from '../secrets/span';
import { surroundedSpans } from '../secrets/surroundings';
import { listText, stacked } from '../text';
import type { Workspace } from '../workspace/types';
import type { Call, Moment, Reply, ToolUse } from '../agents/agent';
import { CONVERSATION_FORMAT } from '../track/hook-state';
import {
  editConversation,
  exclusively,
  expireConversations,
  isHeld,
  isUnfinished,
  readConversation,
  readConversations,
  saveConversation,
  setByEnd,
  updateTurn,
  type Conversation,
  type Turn,
  type TurnOf,
} from './conversation';
import { afterTool, beforeTool, checkpointIfChanged, endOf, watchFrom } from './authors';
import { mergingIn, worktreesOf } from '../git/own-files';
import { strayFindings } from './strays';
import { endAt, isAheadOfPoint } from './undo-point';

/** How a message to the agent begins. Some agents hand it back as a prompt. */
export const SENT_BACK = 'Gatehouse checked this turn, and it is not done.';

export const INTERRUPTED = 'It was interrupted.';

const TITLE_LENGTH = 80;
const MOST_TURNS = 500;
/** A hook that is in two settings files fires again within this time. */
const SECOND_FIRING_MS = 5000;

/** Installs signal handlers, and gives the signal that aborts a judgement. Without them, a signal ends the process. */
export type StopSignal = () => AbortSignal;

export interface Party extends Pick<Conversation, 'key' | 'agent' | 'prefix'> {
  workspace: Workspace;
}

/** Without what may be a secret, by its name or its look. The redactor reads files, and would slow every prompt. */
function titleOf(prompt: string): string {
  const start = prompt.trim().slice(0, 10 * TITLE_LENGTH);
  const words = replaced(start, surroundedSpans(start), () => '…').split(/\s+/);
  const mayBeKey = (word: string) => looksRandom(word) || (word.length >= 20 && /\d/.test(word));
  const text = words.map((word) => (mayBeKey(word) ? '…' : word)).join(' ');
  return text.length > TITLE_LENGTH ? `${text.slice(0, TITLE_LENGTH - 1)}…` : text;
}

async function cutShort(
  workspace: Workspace,
  conversation: Conversation,
  turn: Turn,
  tools?: string[],
): Promise<void> {
  if (isAheadOfPoint(turn)) {
    // A conversation may be resumed after its checkpoints have been pruned.
    const end = (await workspace.has(turn.start)) ? await endOf(workspace, turn, tools) : undefined;
    Object.assign(turn, await endAt(workspace, { conversation, turn }, end, { unfinished: true }));
  }
  Object.assign(turn, turn.end ? { state: 'unchecked', why: INTERRUPTED } : { state: 'unchanged' });
}

/** `isWatched`: the agent will report its tool calls, so a turn without one has changed nothing. */
export function beginTurn(
  { workspace, ...party }: Party,
  prompt: string,
  isWatched: boolean,
  known?: Partial<Turn>,
): Promise<void> {
  const top = workspace.root;
  return exclusively(top, 'conversations', async () => {
    const stored = readConversation(top, party.key);
    if (!stored) expireConversations(top);
    const conversation = stored ?? { format: CONVERSATION_FORMAT, ...party, turns: [] };
    const { turns } = conversation;
    const last = turns.at(-1);
    const title = titleOf(prompt);
    conversation.answered = undefined;
    if (last?.state !== 'sent_back' || !prompt.includes(SENT_BACK)) {
      if (last && isUnfinished(last)) {
        await cutShort(workspace, conversation, last);
        // The hook has fired twice, or the person has asked again.
        if (!last.end && last.title === title) turns.pop();
      }
      const { id: start, created: began } = await workspace.snapshot({ origin: 'run' });
      turns.push({
        number: (turns.at(-1)?.number ?? 0) + 1,
        title,
        began,
        state: 'working',
        start,
        watch: isWatched ? watchFrom(start) : undefined,
        merging: mergingIn(top),
        sendings: [],
        ...known,
      });
      conversation.turns = turns.filter((turn, at) => turns.length - at <= MOST_TURNS || isHeld(turn));
    }
    saveConversation(top, conversation);
  });
}

export function noteTool({ workspace, key, agent }: Party, moment: Moment, tool: ToolUse): Promise<void> {
  const top = workspace.root;
  return exclusively(top, 'conversations', async () => {
    const own = readConversation(top, key);
    // A subagent may have an id of its own, which does not name its parent.
    const mayBeParent = (other: Conversation) => other.agent === agent && other.turns.some(isUnfinished);
    for (const conversation of own ? [own] : readConversations(top).filter(mayBeParent)) {
      const turn = conversation.turns.at(-1);
      if (!turn || !(await workspace.has(turn.start))) continue;
      const store = () => saveConversation(top, conversation);
      if (moment === 'before_tool') await beforeTool(workspace, turn, tool, store);
      else await afterTool(workspace, turn, tool);
      store();
    }
  });
}

export function leaveTurn({ workspace, key }: Party, { tools }: Call): Promise<void> {
  return editConversation(workspace.root, key, async (conversation) => {
    const turn = conversation.turns.at(-1);
    if (turn && isUnfinished(turn)) await cutShort(workspace, conversation, turn, tools);
  });
}

export function notChecked(error: unknown): Reply {
  return { toPerson: `Gatehouse: this turn is not checked. ${messageOf(error)}` };
}

/** Whether nothing that the conversation did earlier is still to be judged or answered. */
function isClear({ turns }: Conversation): boolean {
  return turns.every((turn) => !isHeld(turn) && (turn.state !== 'unchecked' || turn.settled));
}

/**
 * Adds what the verdict leaves out: others' edits, those that were written over, and the ignored folders and huge files
 * that have gone.
 */
async function withNotes(reply: Reply, workspace: Workspace, own: TurnOf, stop: StopSignal): Promise<Reply> {
  if (reply.toAgent) return reply;
  const { start, watch } = own.turn;
  const gone = (await workspace.uncovered(start)).filter((path) => !existsSync(join(workspace.root, path)));
  const strays = await strayFindings(workspace, own, stop).catch(
    (error: unknown) => `Gatehouse could not yet check what changed outside the turns. ${messageOf(error)}`,
  );
  if (strays) await updateTurn(workspace.root, own, { strays });
  const nested = watch?.others.length
    ? worktreesOf(workspace.root).filter((top) => !isInside(top, workspace.root))
    : [];
  const others = (watch?.others ?? []).filter(
    (path) => !nested.some((top) => isInside(top, join(workspace.root, path))),
  );
  const overwritten =
    watch?.doubts && (await (await import('./overwritten')).overwrittenLines(workspace, own.turn));
  const toPerson = stacked(
    reply.toPerson,
    ...(overwritten ?? []),
    others.length > 0 &&
      `Gatehouse left out of this turn what changed outside the agent's tools: ${listText(others)}.`,
    strays,
    gone.length > 0 &&
      `Gatehouse: this turn removed what no checkpoint covers and no undo brings back: ${listText(gone)}`,
  );
  return { toPerson: toPerson || undefined };
}

/** `payload` is a digest, the same for both calls of a hook that fires twice. */
export function endTurn(
  { workspace, key }: Party,
  call: Call,
  payload: string,
  stop: StopSignal,
): Promise<Reply> {
  const top = workspace.root;
  const remember = (answered: Conversation['answered']) =>
    editConversation(top, key, (stored) => Object.assign(stored, { answered }));

  return exclusively(top, key, async () => {
    const conversation = readConversation(top, key);
    const turn = conversation?.turns.at(-1);
    if (!conversation || !turn) return notChecked('Its prompt was not seen. The next turn will be checked.');
    const { answered } = conversation;
    const isRepeat = answered?.payload === payload && performance.timeOrigin < answered.at + SECOND_FIRING_MS;
    if (isRepeat && !(await checkpointIfChanged(workspace, turn.end ?? turn.start))) {
      await remember(undefined);
      return { toAgent: answered.toAgent };
    }

    const own = { conversation, turn };
    const standing = () => JSON.stringify([turn.head?.commit, turn.asides]);
    const stood = standing();
    turn.transcript = call.transcript ?? turn.transcript;
    const changed = await endOf(workspace, turn, call.tools);
    const isUnchanged = !changed && !turn.end && !turn.commits && isClear(conversation);
    const ending = isUnchanged && { state: 'unchanged' as const, ended: new Date().toISOString() };
    await updateTurn(top, own, { ...setByEnd(turn), ...ending });
    if (isUnchanged) return withNotes({}, workspace, own, stop);
    const { conclude } = await import('./conclude');
    const reply = await conclude(top, own, { changed, hasMoved: standing() !== stood }, stop());
    await remember({ payload, at: Date.now(), toAgent: reply.toAgent });
    return withNotes(reply, workspace, own, stop);
  });
}
