import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { agentNamed } from '../../core/hooks/agents/registry';
import { answerHook } from '../../core/hooks/hook';

export function register(program: Command): void {
  program
    .command('hook')
    .description("what an agent's hooks call: see `gatehouse hooks`")
    .argument('<agent>', 'the agent whose JSON is on stdin')
    .option('--json', 'the reply is JSON in any case')
    .action(hook);
}

export async function hook(name: string): Promise<void> {
  const agent = agentNamed(name);
  const stop = new AbortController();
  const input = await text(process.stdin);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  // An agent that has stopped waiting reads no reply.
  process.stdout.on('error', () => {}).write(`${await answerHook(agent, input, stop.signal)}\n`);
}
