import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runShell } from '../process/shell';
import { withScratch } from '../scratch';
import { cutOff, MAX_OUTPUT_MB, withValue, type Agent } from './agent';
import { lastLines, serviceFault } from './agent-faults';
import { readAgentOutput } from './agent-output';
import type { Turn } from './ask';
import { excerpt } from './errors';

/** Gemini CLI exits with the HTTP status, of which POSIX keeps one byte. */
const RATE_LIMIT_EXITS = [429, 429 % 256];

/** A shell reports a child that SIGHUP, SIGINT, SIGKILL or SIGTERM ended as 128 and the signal's number. */
const wasKilled = (exitCode: number | null) => exitCode === null || [129, 130, 137, 143].includes(exitCode);

/** Runs any agent that edits the files. It gets its prompt on stdin, or in a file if its command asks for one. */
export async function runCommandAgent(agent: Agent, prompt: string, signal: AbortSignal): Promise<Turn> {
  if (!agent.command.includes('{prompt_file}')) return runWith(agent, { prompt, input: prompt }, signal);
  return withScratch(async (folder) => {
    const file = join(folder, 'prompt.md');
    await writeFile(file, prompt);
    return runWith(withValue(agent, 'prompt_file', file), { prompt }, signal);
  });
}

async function runWith(
  agent: Agent,
  { prompt, input }: { prompt: string; input?: string },
  signal: AbortSignal,
): Promise<Turn> {
  const flood = new AbortController();
  let printed = 0;
  const result = await runShell(agent.command, {
    ...agent,
    input,
    signal: AbortSignal.any([signal, flood.signal]),
    onOutput(chunk) {
      printed += chunk.length;
      if (printed > MAX_OUTPUT_MB * 2 ** 20) flood.abort();
    },
  }).catch((error: unknown) => (flood.signal.aborted ? undefined : Promise.reject(error)));
  signal.throwIfAborted();
  if (!result) return cutOff(agent, 'output');

  const { text, errors, billed } = readAgentOutput(result.stdout);
  const turn = { text, billed, truncationChecked: false };
  if (result.timedOut) return { ...cutOff(agent, 'time', text), billed };
  if (!result.notStarted && wasKilled(result.exitCode)) return { ...cutOff(agent, 'signal', text), billed };
  // Some agents exit 0 after reporting an error and nothing else.
  if (result.exitCode === 0 && (errors.length === 0 || text.trim() !== '')) return { ...turn, verdict: 'ok' };

  const lastWords = errors.length > 0 ? errors.slice(-1) : lastLines(result.output, prompt);
  const said = excerpt(lastWords.join(' '));
  if (result.notStarted) {
    return {
      ...turn,
      verdict: 'request_error',
      reason: `The agent did not start. Install it, or correct \`command\`. ${said}`,
    };
  }
  const reason = `The agent exited with ${result.exitCode}. ${said}`.trim();
  if (RATE_LIMIT_EXITS.includes(result.exitCode ?? 0)) return { ...turn, verdict: 'transport', reason };
  // An exit code alone decides nothing: the changed files and the tests do.
  return { ...turn, ...(serviceFault(lastWords) ?? { verdict: 'error_body', reason, next: 'answer' }) };
}
