import type { Agent, Call, Payload } from './agent';
import { entriesFor, readCall, textsAmong, type Events } from './common';

const EVENTS: Events = { beforeSubmitPrompt: 'prompt', stop: 'end' };

function read(payload: Payload): Call | undefined {
  const call = readCall({ ...payload, session_id: payload.conversation_id }, EVENTS);
  if (!call) return undefined;
  const isCutShort = payload.status === 'aborted' || payload.status === 'error';
  // On Windows a root may be given as `/c:/project`.
  const roots = textsAmong(...[payload.workspace_roots].flat()).map((root) => root.replace(/^\/(?=\w:)/, ''));
  return { ...call, moment: isCutShort ? 'leave' : call.moment, folders: [...roots, ...call.folders] };
}

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  programs: ['cursor', 'cursor-agent'],
  file: '.cursor/hooks.json',
  settings: {
    required: { version: 1 },
    hooks: entriesFor('cursor', EVENTS, {
      // The loop controller decides when to stop, not Cursor's limit of five.
      entry: ({ command, timeout }, moment) => ({
        command,
        timeout,
        ...(moment === 'end' && { loop_limit: null }),
      }),
    }),
  },
  advice:
    'Trust this workspace. Cursor shows no message at the end of a turn: the verdicts are in the Gatehouse panel and in `gatehouse hooks turns`.',
  mute: true,
  borrows: { from: 'claude', isCaller: (payload) => 'cursor_version' in payload },
  isOwnShell: (env) => Boolean(env.CURSOR_AGENT),
  read,
  write: ({ toAgent }) => JSON.stringify(toAgent ? { followup_message: toAgent } : { continue: true }),
};
