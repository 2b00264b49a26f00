// What is remembered of an agent's conversation: a file each, beside the checkpoints of the repository's top.
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { namesIn, statIfThere } from '../disk';
import { hooksFolder, readStored, writeStored } from '../track/hook-state';
import type { Observation } from '../track/loop-states';
import { withLock } from '../workspace/lock';
import type { Span } from '../workspace/types';
import type { Claim } from './claims';

/** As long as a checkpoint lasts. */
const LIFETIME_MS = 30 * 86_400_000;
/** A conversation that has not been heard of for so long is taken to be over. */
export const SILENCE_MS = 3_600_000;

/** `working` and `sent_back` have not ended. `waiting`, `failed` and `stopped` are the Gates' verdicts against it. */
export type TurnState =
  'working' | 'sent_back' | 'unchanged' | 'unchecked' | 'passed' | 'waiting' | 'failed' | 'stopped';

/** What became of a turn that was held or not checked. */
export type Settlement = 'approved' | 'declined' | 'dismissed' | 'mended' | 'checked_later';

/** Who changed what during a turn. Paths are from the top. */
export interface Watch {
  /** The turn's start, before others' edits were added to it. */
  first?: string;
  /** The checkpoint up to which every change has its author. */
  seen: string;
  /** When the tree was last looked at, in milliseconds. */
  at?: number;
  claims: Claim[];
  /** Changed while no tool of the agent could have done it. */
  others: string[];
  /** A tool that may write anywhere has been called. */
  hasRun?: boolean;
  /** The change that brings back what the agent last stashed. */
  stashed?: Span;
  /** Changed by an edit tool. */
  edited?: string[];
  /** Changes that count as the turn's but may be the person's, oldest first, and their files. An undo asks first. */
  doubts?: Span[];
  contested?: string[];
}

/** A branch that a turn committed on and left. Its work there is what `tip` adds to the `bases`. */
export interface Aside {
  branch: string;
  bases: string[];
  tip: string;
}

export interface Turn {
  number: number;
  /** The beginning of the prompt. */
  title: string;
  /** When the prompt came, in milliseconds. Its turns in other worktrees have the same. */
  prompted?: number;
  /** ISO times. */
  began: string;
  ended?: string;
  state: TurnState;
  /** Why it was not checked, or not sent back again. */
  why?: string;
  /** What the Gates found in changes that no turn made, as the person was told at its end. */
  strays?: string;
  settled?: Settlement;
  /** Checkpoints: at the prompt, with what others have changed since, and at the latest end that found a change. */
  start: string;
  end?: string;
  /** Where HEAD stood when `start` was last given what a pull or a switch had brought. */
  head?: { branch?: string; commit?: string };
  /** The commits that count as its work. */
  commits?: string[];
  asides?: Aside[];
  /** The other worktrees that it went on to, from the top. Each has a turn of its own. */
  worktrees?: string[];
  /** The other side of a merge in conflict that `start` holds. */
  merging?: string;
  /** If it gave that merge up: the files in conflict, and a checkpoint of them as before the merge. */
  aborted?: { from: string; paths: string[] };
  /** It was taken back, but its commits hold a finding, which therefore stays open. */
  inHistory?: boolean;
  /** Absent if the agent is not known to report its tool calls. */
  watch?: Watch;
  /** The agent's own log, which then tells whether it has called any. */
  transcript?: string;
  /** It was tested without the edits that others made meanwhile, since those fail tests. */
  isApart?: boolean;
  /** What it was judged from: `start`, less the earlier turns that had not been checked. */
  from?: string;
  /** Its undo point, whose checkpoint is `start` with what other conversations finished meanwhile. */
  point?: string;
  /** The record of its latest judgement. */
  run?: string;
  /** The latest checkpoint at which its findings were seen to stand. */
  confirmed?: string;
  /** Each time that it was sent back: what the loop controller saw, and the holds that get only one chance. */
  sendings: { observed?: Observation; once: string[] }[];
}

export interface Conversation {
  format: number;
  /** Made from the agent's id for it. */
  key: string;
  agent: string;
  /** From the top to the project whose rules judge it. */
  prefix: string;
  /** Oldest first. */
  turns: Turn[];
  /** The latest end's payload and answer, for a hook that fires twice. */
  answered?: { payload: string; at: number; toAgent?: string };
}

export function conversationsFolder(top: string): string {
  return hooksFolder(top, 'conversations');
}

const fileOf = (top: string, key: string) => join(conversationsFolder(top), `${key}.json`);

function keysIn(top: string): string[] {
  return namesIn(conversationsFolder(top)).flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []);
}

export function readConversation(top: string, key: string): Conversation | undefined {
  return readStored<Conversation>(fileOf(top, key));
}

export function readConversations(top: string): Conversation[] {
  return keysIn(top).flatMap((key) => readConversation(top, key) ?? []);
}

export function saveConversation(top: string, conversation: Conversation): void {
  writeStored(fileOf(top, conversation.key), conversation);
}

export function expireConversations(top: string): void {
  for (const key of keysIn(top)) {
    const file = fileOf(top, key);
    if (Date.now() - (statIfThere(file)?.mtimeMs ?? Infinity) < LIFETIME_MS) continue;
    rmSync(file, { force: true });
    rmSync(hooksFolder(top, 'locks', key), { recursive: true, force: true });
  }
}

/** Holds the lock of this name. `conversations` guards all their files, so no slow work such as a test may hold it. */
export function exclusively<T>(top: string, what: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(hooksFolder(top, 'locks', what), work);
}

/** A turn, and where to find it again. */
export interface TurnOf {
  conversation: Conversation;
  turn: Turn;
}

export function allTurns(top: string): TurnOf[] {
  return readConversations(top)
    .flatMap((conversation) => conversation.turns.map((turn) => ({ conversation, turn })))
    .sort((a, b) => Date.parse(a.turn.began) - Date.parse(b.turn.began));
}

/** Changes a conversation as it is stored now, if it is. */
export function editConversation(top: string, key: string, edit: (stored: Conversation) => unknown) {
  return exclusively(top, 'conversations', async () => {
    const conversation = readConversation(top, key);
    if (!conversation) return;
    await edit(conversation);
    saveConversation(top, conversation);
  });
}

/** Changes a turn as it is stored now, and as it was given. */
export function updateTurn(
  top: string,
  { conversation, turn }: TurnOf,
  update: Partial<Turn>,
): Promise<void> {
  Object.assign(turn, update);
  return editConversation(top, conversation.key, ({ turns }) =>
    Object.assign(turns.find(({ number }) => number === turn.number) ?? {}, update),
  );
}

/** What finding a turn's end may have changed in it. */
export function setByEnd({ start, head, commits, asides, merging, aborted, watch }: Turn): Partial<Turn> {
  return { start, head, commits, asides, merging, aborted, watch };
}

/** When it was last heard of, in milliseconds. */
export function lastActive({ began, ended = began, watch }: Turn): number {
  return Math.max(Date.parse(ended), watch?.at ?? 0);
}

export function isUnfinished({ state }: Turn): boolean {
  return state === 'working' || state === 'sent_back';
}

/** The Gates hold something against it, and nobody has answered. It may have been undone. */
export function isHeld({ state, settled }: Turn): boolean {
  return !settled && ['sent_back', 'waiting', 'failed', 'stopped'].includes(state);
}

export function rootOf(top: string, { prefix }: Conversation): string {
  return resolve(top, prefix);
}
