import { sep } from 'node:path';
import type { PromptResponse, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { messageOf } from '../faults';
import { BoundedText } from '../process/bounded';
import { startShell } from '../process/shell';
import { AcpSession } from './acp-session';
import { cutOff, MAX_OUTPUT_MB, type Agent } from './agent';
import { lastLines, serviceFault } from './agent-faults';
import type { Billed } from './apis/api';
import type { Turn } from './ask';
import { isTransientStatus, excerpt } from './errors';
import { amountAt, textAt, valueAt } from '../json';
import { allowedUnattended, pathsOf } from './permission';
import type { CogHost } from './types';

const AUTHENTICATION_REQUIRED = -32000;
/** How long an agent may take to answer at all. One started without its ACP flag never does. */
const START_MS = 120_000;

type Ending = { response: PromptResponse } | { error: unknown } | { cut: 'time' | 'output' };

/** Starts the agent, gives it one prompt, and ends it. */
export async function runAcpAgent(
  agent: Agent,
  host: CogHost,
  text: string,
  signal: AbortSignal,
): Promise<Turn> {
  signal.throwIfAborted();
  const shell = startShell(agent.command, agent);
  const stderr = new BoundedText(8000);
  shell.stderr.setEncoding('utf8').on('data', (chunk: string) => stderr.push(chunk));
  let timer: NodeJS.Timeout | undefined;
  let startTimer: NodeJS.Timeout | undefined;
  let asking = 0;
  let onAbort = () => {};

  // A person knows the files of the private copy by their paths in the project.
  const fromRoot = (asked: string) => asked.replaceAll(agent.cwd + sep, `.${sep}`);
  const session = new AcpSession(async (call) => {
    if (!host.permit) return allowedUnattended(call, agent.cwd);
    asking++;
    try {
      return await host.permit({
        cog: agent.id,
        title: fromRoot(call.title ?? 'Use a tool'),
        detail: fromRoot(detailOf(call)),
      });
    } finally {
      asking--;
      // The time that a person takes to answer does not count against the agent's time limit.
      timer?.refresh();
    }
  });

  const ending = await new Promise<Ending>((resolve) => {
    timer = setTimeout(() => asking === 0 && resolve({ cut: 'time' }), agent.timeoutMs);
    startTimer = setTimeout(() => !session.prompted && resolve({ cut: 'time' }), START_MS);
    onAbort = () => resolve({ error: signal.reason });
    signal.addEventListener('abort', onAbort);
    session.prompt(shell, agent.cwd, text).then(
      (response) => resolve({ response }),
      (error: unknown) => resolve({ error }),
    );
    let printed = 0;
    for (const stream of [shell.stdout, shell.stderr]) {
      stream.on('data', ({ length }: Buffer | string) => {
        printed += length;
        if (printed > MAX_OUTPUT_MB * 2 ** 20) resolve({ cut: 'output' });
      });
    }
  });
  clearTimeout(timer);
  clearTimeout(startTimer);
  timer = undefined;
  signal.removeEventListener('abort', onAbort);
  await shell.stop();
  shell.stdout.destroy();
  shell.stderr.destroy();
  signal.throwIfAborted();

  if ('response' in ending) return endedTurn(ending.response, session);
  if ('cut' in ending && session.prompted) return cutOff(agent, ending.cut, session.text);
  const error = 'error' in ending ? ending.error : 'It did not answer in the Agent Client Protocol.';
  return failedTurn(error, session, lastLines(stderr.toString(), text));
}

function detailOf(call: ToolCallUpdate): string {
  const input = textAt(call.rawInput, 'command') || pathsOf(call).join('\n') || JSON.stringify(call.rawInput);
  return `${call.kind ?? 'other'}: ${input ?? 'no details given'}`;
}

/** Agents say `end_turn` even when their model was cut off, so it does not count as a truncation check. */
function endedTurn(response: PromptResponse, session: AcpSession): Turn {
  const stop = textAt(response, 'stopReason');
  const turn = { text: session.text, billed: billOf(response, session.usd), truncationChecked: false };
  const reason = `The agent stopped with \`${excerpt(stop)}\`.`;
  if (stop === 'end_turn') return { ...turn, verdict: 'ok' };
  if (stop === 'max_tokens') return { ...turn, verdict: 'truncated', reason, truncationChecked: true };
  if (stop === 'refusal') return { ...turn, verdict: 'refusal', reason };
  return { ...turn, verdict: 'error_body', reason, next: 'answer' };
}

/** The counts are an unstable part of the protocol. Agents differ on whether the parts overlap; the total tells. */
function billOf(response: PromptResponse, usd: number | undefined): Billed | undefined {
  const count = (name: string) => amountAt(response, 'usage', `${name}Tokens`) ?? 0;
  const [cached, reasoning] = [count('cachedRead'), count('thought')];
  if (count('input') + cached === 0) return undefined;
  const apart = count('total') > count('input') + count('output');
  const input = count('input') + (apart ? cached + count('cachedWrite') : 0);
  return { input, output: count('output') + (apart ? reasoning : 0), cached, reasoning, usd };
}

function failedTurn(error: unknown, session: AcpSession, stderr: string[]): Turn {
  const turn = { text: session.text, truncationChecked: false };
  const code = valueAt(error, 'code');
  const data = valueAt(error, 'data');
  const message = excerpt(`${messageOf(error)} ${data ? JSON.stringify(data) : ''}`);
  // An error with a code is one that the agent sent. Without a code it crashed, and its last lines may say why.
  const words = typeof code === 'number' ? [message] : [message, ...stderr];
  const said = excerpt(words.join(' '));
  if (typeof code === 'number' && isTransientStatus(code))
    return { ...turn, verdict: 'transport', reason: said };
  const fault = serviceFault(words);
  if (fault) return { ...turn, ...fault };
  if (session.prompted && !(code === AUTHENTICATION_REQUIRED && /auth/i.test(message))) {
    return { ...turn, verdict: 'error_body', reason: `The agent failed: ${said}`, next: 'answer' };
  }
  const reason = `The agent did not start. Install it and sign in to it, or correct \`acp\`. ${said}`;
  return { ...turn, verdict: 'request_error', reason };
}
