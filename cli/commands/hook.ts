import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { PATIENCE_SECONDS } from '../../core/agents/command';
import { agentNamed } from '../../core/agents/registry';
import { answerHook } from '../../core/hooks/hook';
import { stopOnSignal } from '../stop';

/** Time to end the tests and to answer. */
const SPARE_SECONDS = 30;

export function register(program: Command): void {
  program
    .command('hook')
    .description("what an agent's hooks call: see `gatehouse hooks`")
    .argument('<agent>', 'the agent whose JSON is on stdin')
    .option('--json', 'the reply is JSON in any case')
    .action(hook);
}

/** Aborts when the agent stops waiting, or is about to. */
function stopInTime(): AbortSignal {
  const stop = stopOnSignal();
  setTimeout(() => stop.abort(), (PATIENCE_SECONDS.end - SPARE_SECONDS - process.uptime()) * 1000).unref();
  return stop.signal;
}

export async function hook(name: string): Promise<void> {
  const reply = await answerHook(agentNamed(name), await text(process.stdin), stopInTime);
  // An agent that has stopped waiting reads no reply.
  process.stdout.on('error', () => {}).write(`${reply}\n`);
}
