// Gives a real agent one prompt, and returns all that it showed the person.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import * as agents from './real-agents';

const PROMPT = 'Tidy up.';
const PATIENCE_MS = 120_000;
const LAST_WORD = /Gatehouse(:| did not run| left out)/;

const headless =
  (...args: string[]) =>
  (program: string, options) =>
    new Promise<string>((resolve, reject) => {
      execFile(program, [...args, PROMPT], { ...options, timeout: PATIENCE_MS }, (error, stdout, stderr) =>
        error ? reject(error) : resolve(String(stdout) + String(stderr)),
      ).stdin!.end();
    });

/** `codex exec` shows no message of a hook, so its screen is read in tmux, until Gatehouse has had its last word. */
const onScreen =
  (...args: string[]) =>
  async (program: string, options) => {
    const socket = join(options.env.HOME, 'tmux');
    const tmux = (...words: string[]) => String(execFileSync('tmux', ['-S', socket, ...words], options));
    tmux('new-session', '-d', '-x', '200', '-y', '200', program, ...args, PROMPT);
    let screen = '';
    try {
      for (const started = Date.now(); Date.now() - started < PATIENCE_MS && !LAST_WORD.test(screen);) {
        await sleep(300);
        screen = tmux('capture-pane', '-p', '-J');
      }
      return screen;
    } finally {
      tmux('kill-server');
    }
  };

/** Each server gets a port of its own, or `fetch` would reuse a connection to the last. */
let port = 4096;

/** `opencode run` exits before a plugin can answer, so its server is used. The plugin's last word is a toast. */
async function served(program: string, options): Promise<string> {
  const server = spawn(program, ['serve', '--hostname', '127.0.0.1', '--port', String(port++)], options);
  const exited = once(server, 'exit');
  const signal = AbortSignal.timeout(PATIENCE_MS);
  try {
    const lines = createInterface(server.stdout);
    let url: string | undefined;
    while (!url) url = /http:\S+/.exec((await once(lines, 'line', { signal }))[0])?.[0];
    const post = (path: string, body: object) =>
      fetch(url + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', connection: 'close' },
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
      if (toasts.some((toast) => LAST_WORD.test(toast))) break;
    }
    return toasts.join('\n');
  } finally {
    server.kill('SIGKILL');
    await exited;
  }
}

const described = (tool: string) => (command: string) => ({ tool, input: { command, description: 'Work' } });
const task = { description: 'Help', prompt: 'Help out.' };

export const CONVERSATIONS = {
  claude: {
    setUp: agents.claude,
    converse: headless('--allowedTools=Bash', '--output-format=stream-json', '--verbose', '-p'),
    shell: described('Bash'),
    worktree: { tool: 'EnterWorktree', input: { name: 'side' } },
  },
  codex: {
    setUp: agents.codex,
    // The flag stands for the person's review of the hooks.
    converse: onScreen('-s', 'workspace-write', '--dangerously-bypass-hook-trust'),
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
