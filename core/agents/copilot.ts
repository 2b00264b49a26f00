// Copilot CLI, and VS Code's agent mode, which reads the same file.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent, Call, Payload, Reply } from './agent';
import { MISSING } from './command';
import { EVENTS_WITH_FAILURE, entriesFor, readCall } from './common';

/** The CLI shows the person only such a line. */
const progress = (message: string) => JSON.stringify({ type: 'progress', message });

function write({ toAgent, toPerson }: Reply): string {
  const block = toAgent && { decision: 'block', reason: toAgent };
  // The CLI reads a block at the top, and VS Code the nested one.
  const reply = JSON.stringify({
    ...(block && { ...block, hookSpecificOutput: { hookEventName: 'Stop', ...block } }),
    systemMessage: toPerson,
  });
  return toPerson && process.env.COPILOT_CLI ? `${progress(toPerson)}\n${reply}` : reply;
}

/** The CLI names its log only at the end of a turn, which an interrupted one does not reach. */
function read(payload: Payload): Call | undefined {
  const call = readCall(payload, EVENTS_WITH_FAILURE);
  if (!call) return undefined;
  const home = process.env.COPILOT_HOME || join(homedir(), '.copilot');
  return {
    ...call,
    transcript: call.transcript ?? join(home, 'session-state', call.conversation, 'events.jsonl'),
  };
}

export const copilot: Agent = {
  id: 'copilot',
  name: 'Copilot',
  programs: ['copilot'],
  file: '.github/hooks/gatehouse.json',
  atTop: true,
  overrides: ['.github/copilot/settings.json', '.github/copilot/settings.local.json'],
  settings: {
    required: { version: 1 },
    hooks: entriesFor('copilot', EVENTS_WITH_FAILURE, (handler) => handler, progress(MISSING)),
  },
  advice: 'Trust this folder, or it skips the hooks.',
  borrows: {
    from: 'claude',
    isCaller: (payload) => 'timestamp' in payload && !('permission_mode' in payload),
  },
  isOwnShell: (env) => Boolean(env.COPILOT_CLI || env.COPILOT_AGENT),
  read,
  write,
};
