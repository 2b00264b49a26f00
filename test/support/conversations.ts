// Gives a real agent one prompt, and returns all that it showed the person.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { createParser } from 'eventsource-parser';
import { execa } from 'execa';
import * as agents from './real-agents';

const PROMPT = 'Tidy up.';
const OPTIONS = { extendEnv: false, reject: false, all: true, stdin: 'ignore', timeout: 180_000 } as const;

const headless =
  (...args: string[]) =>
  async (program: string, options) => {
    const { all, exitCode } = await execa(program, [...args, PROMPT], { ...OPTIONS, ...options });
    if (exitCode !== 0) throw new Error(`The agent ended with ${exitCode}: ${all}`);
    return String(all);
  };

/** `opencode run` exits before a plugin can answer, so its server is used. The plugin's last word is a toast. */
async function served(program: string, options): Promise<string> {
  const server = execa(program, ['serve', '--hostname', '127.0.0.1'], {
    ...OPTIONS,
    ...options,
    killSignal: 'SIGKILL',
  });
  const signal = AbortSignal.timeout(OPTIONS.timeout);
  try {
    const lines = createInterface(server.stdout!);
    let url: string | undefined;
    while (!url) url = /http:\S+/.exec((await once(lines, 'line', { signal }))[0])?.[0];
    const post = (path: string, body: object) =>
      fetch(url + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
        signal,
      });
    const { id } = await (await post('/session', {})).json();
    const events = await fetch(`${url}/event`, { signal });
    await post(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text: PROMPT }] });
    const toasts: string[] = [];
    const parser = createParser({
      onEvent({ data }) {
        const { type, properties } = JSON.parse(data);
        if (type === 'tui.toast.show') toasts.push(properties.message);
      },
    });
    for await (const text of events.body!.pipeThrough(new TextDecoderStream())) {
      parser.feed(text);
      if (toasts.some((toast) => !toast.includes('sent the turn back'))) break;
    }
    return toasts.join('\n');
  } finally {
    server.kill();
    await server;
  }
}

const described = (tool: string) => (command: string) => ({ tool, input: { command, description: 'Work' } });
const task = { description: 'Help', prompt: 'Help out.' };

export const CONVERSATIONS = {
  claude: {
    setUp: agents.claude,
    converse: headless('--allowedTools=Bash', '--output-format=stream-json', '--verbose', '-p'),
    shell: described('Bash'),
  },
  codex: {
    setUp: agents.codex,
    // The flag stands for the person's review of the hooks.
    converse: headless('exec', '-s', 'workspace-write', '--dangerously-bypass-hook-trust'),
    shell: (cmd: string) => ({ tool: 'exec_command', input: { cmd } }),
  },
  gemini: {
    setUp: agents.gemini,
    converse: headless('-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p'),
    shell: described('run_shell_command'),
  },
  copilot: {
    setUp: agents.copilot,
    converse: headless('--allow-all-tools', '-p'),
    shell: described('bash'),
    subagent: { tool: 'task', input: { ...task, name: 'helper', agent_type: 'task', mode: 'sync' } },
  },
  opencode: {
    setUp: agents.opencode,
    converse: served,
    shell: described('bash'),
    subagent: { tool: 'task', input: { ...task, subagent_type: 'general' } },
  },
};
