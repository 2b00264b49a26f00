import type { Connect, Turn } from './ask';
import { PROMPT_TOKENS } from './tokens';

/** A program that edits the files itself. */
export interface Agent {
  id: string;
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
}

export const MAX_OUTPUT_MB = 256;

/** Fills `{name}` in the command. The value goes through a variable, so that the shell never reads it as code. */
export function withValue(agent: Agent, name: string, value: string): Agent {
  const variable = `GATEHOUSE_${name.toUpperCase()}`;
  const reference = process.platform === 'win32' ? `%${variable}%` : `\${${variable}}`;
  const command = agent.command.replace(new RegExp(`(?<!\\$)\\{${name}\\}`, 'g'), () => reference);
  return command === agent.command ? agent : { ...agent, command, env: { ...agent.env, [variable]: value } };
}

/** An agent takes its prompt as one text, and minds its own model's limits. */
export function connectAgent(run: (prompt: string, signal: AbortSignal) => Promise<Turn>): Connect {
  return async (_question, signal) => ({
    budget: () => PROMPT_TOKENS,
    call: ({ system, user }) => run(`${[system, user].filter(Boolean).join('\n\n')}\n`, signal),
  });
}

/** An agent that had to be ended may have left half an edit, so nothing of it is used. */
export function cutOff(agent: Agent, why: 'time' | 'output' | 'signal', text = ''): Turn {
  const reason = {
    time: `The agent was ended after ${agent.timeoutMs / 1000} s (timeout_seconds).`,
    output: `The agent was ended after printing ${MAX_OUTPUT_MB} MB.`,
    signal: 'The agent was killed before it had finished.',
  }[why];
  return { verdict: 'truncated', reason, text, truncationChecked: false };
}
