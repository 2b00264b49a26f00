// OpenCode has plugins and no hooks. Ours calls Gatehouse as Claude Code would.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from './agent';
import { MISSING, PATIENCE_SECONDS } from './command';
import { EVENTS, namesIn, readCall, writeReply } from './common';
import { WRITING_TOOLS } from './tools';

const PLUGIN = `// Written by \`gatehouse hooks install\`, and removed by \`gatehouse hooks remove\`.
import { exec } from 'node:child_process';

export const Gatehouse = async ({ client, directory }) => {
  const latestPrompts = new Map();
  const cutShort = new Set();
  const toolsCalled = new Map();

  const call = async (event, id, seconds, more) => {
    const session = await client.session.get({ path: { id } }).catch(() => undefined);
    const agent_id = session?.data?.parentID && id;
    const payload = { hook_event_name: event, session_id: id, agent_id, cwd: directory, ...more };
    const output = await new Promise((resolve) => {
      const options = { cwd: directory, timeout: seconds * 1000, windowsHide: true };
      const hook = exec('gatehouse hook opencode', options, (_, stdout) => resolve(stdout));
      hook.stdin.on('error', () => {}).end(JSON.stringify(payload));
    });
    try {
      return JSON.parse(output);
    } catch {
      return { systemMessage: '${MISSING}' };
    }
  };

  const report = async (event, { tool, sessionID, callID }, tool_input) => {
    if (!/${WRITING_TOOLS}/.test(tool)) return;
    await call(event, sessionID, ${PATIENCE_SECONDS.before_tool}, { tool_name: tool, tool_use_id: callID, tool_input });
  };

  const endTurn = async (id) => {
    const event = cutShort.has(id) ? 'SessionEnd' : 'Stop';
    const { reason, systemMessage } = await call(event, id, ${PATIENCE_SECONDS.end}, { tools: toolsCalled.get(id) });
    if (systemMessage) {
      await client.tui.showToast({ body: { message: systemMessage, variant: 'warning', duration: 30000 } });
    }
    if (reason) {
      const { agent, model } = latestPrompts.get(id) ?? {};
      const parts = [{ type: 'text', text: reason }];
      await client.session.promptAsync({ path: { id }, body: { agent, model, parts } });
    }
  };

  return {
    'chat.message': async ({ sessionID }, { message, parts }) => {
      latestPrompts.set(sessionID, message);
      cutShort.delete(sessionID);
      toolsCalled.delete(sessionID);
      const prompt = parts.find(({ type }) => type === 'text')?.text;
      await call('UserPromptSubmit', sessionID, ${PATIENCE_SECONDS.prompt}, { prompt });
    },
    'tool.execute.before': (use, { args }) => report('PreToolUse', use, args),
    'tool.execute.after': (use) => report('PostToolUse', use, use.args),
    event: async ({ event: { type, properties } }) => {
      const part = properties?.part;
      if (part?.type === 'step-start' || part?.type === 'tool') {
        toolsCalled.set(part.sessionID, [...new Set(toolsCalled.get(part.sessionID)), part.tool ?? []].flat());
      }
      if (type === 'session.error') cutShort.add(properties.sessionID);
      if (type === 'session.idle') await endTurn(properties.sessionID).catch(() => {});
    },
  };
};
`;

function keyVariables(root: string): string[] {
  const folders = [root, join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode')];
  const files = folders.flatMap((folder) =>
    ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)),
  );
  return ['OPENCODE_CONFIG_CONTENT', ...namesIn(files, /"apiKey"\s*:\s*"\{env:(\w+)\}/g)];
}

export const opencode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  programs: ['opencode'],
  file: '.opencode/plugins/gatehouse.js',
  settings: { plugin: PLUGIN },
  advice: 'Restart it. `opencode run` exits before a turn can be sent back.',
  keyVariables,
  isOwnShell: (env) => Boolean(env.OPENCODE),
  read(payload) {
    const call = readCall(payload, EVENTS);
    return call && { ...call, tools: Array.isArray(payload.tools) ? payload.tools.map(String) : undefined };
  },
  write: writeReply,
};
