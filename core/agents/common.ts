// Claude Code's protocol, which most other agents follow with small differences.
import { DENIED, readIfThere, unless } from '../disk';
import type { Call, JsonSettings, Moment, Payload, Reply } from './agent';
import { MISSING, PATIENCE_SECONDS, commandFor } from './command';
import { WRITING_TOOLS, toolUseIn } from './tools';

export type Events = Record<string, Moment>;

export const EVENTS: Events = {
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before_tool',
  PostToolUse: 'after_tool',
  Stop: 'end',
  SessionEnd: 'leave',
};

/** For the agents that report a failed tool apart. */
export const EVENTS_WITH_FAILURE: Events = { ...EVENTS, PostToolUseFailure: 'after_tool' };

export const isAtTool = (moment?: Moment) => moment === 'before_tool' || moment === 'after_tool';

/** A group of handlers. Its pattern spares the tools that write nothing the start of a process. */
export function matching(moment: Moment, handler: object): object {
  return { ...(isAtTool(moment) && { matcher: WRITING_TOOLS }), hooks: [handler] };
}

export function textsAmong(...values: unknown[]): string[] {
  return values.filter((value): value is string => typeof value === 'string' && value !== '');
}

export function readCall(payload: Payload, events: Events): Call | undefined {
  const moment = Object.entries(events).find(([event]) => event === payload.hook_event_name)?.[1];
  const [conversation] = textsAmong(payload.session_id, payload.sessionId);
  if (!moment || !conversation) return undefined;
  const folders = textsAmong(payload.cwd, process.env.CLAUDE_PROJECT_DIR);
  if (isAtTool(moment)) {
    const tool = toolUseIn(payload, folders[0]);
    return tool && { moment, conversation, folders, tool };
  }
  // A subagent's work is part of its parent's turn.
  if (payload.agent_id) return undefined;
  const [[prompt], [transcript]] = [textsAmong(payload.prompt), textsAmong(payload.transcript_path)];
  return { moment, conversation, folders, prompt, transcript };
}

/** Codex drops a whole reply that has any other key. */
export function writeReply({ toAgent, toPerson }: Reply): string {
  return JSON.stringify({ ...(toAgent && { decision: 'block', reason: toAgent }), systemMessage: toPerson });
}

export interface Handler {
  type: 'command';
  command: string;
  /** In seconds. */
  timeout?: number;
}

/** `missing` is the agent's reply for a turn that ends without Gatehouse. */
export function entriesFor(
  agent: string,
  events: Events,
  entry: (handler: Handler, moment: Moment) => object,
  missing = writeReply({ toPerson: MISSING }),
): JsonSettings['hooks'] {
  const entries = Object.entries(events).map(([event, moment]) => {
    const timeout = moment === 'leave' ? undefined : PATIENCE_SECONDS[moment];
    return [
      event,
      entry({ type: 'command', command: commandFor(agent, moment, missing), timeout }, moment),
    ] as const;
  });
  return Object.fromEntries(entries);
}

/** The first group of each match, in those of these files that exist. */
export function namesIn(files: string[], pattern: RegExp): string[] {
  const texts = files.map((file) => unless(DENIED, () => readIfThere(file))?.toString() ?? '');
  return texts.flatMap((text) => [...text.matchAll(pattern)].flatMap(([, name]) => name ?? []));
}
