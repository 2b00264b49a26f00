#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { Refusal, messageOf } from '../core/faults';
import { description, version } from '../package.json';
import { EXIT } from './exit';
import { printError } from './output';

type Loader = () => Promise<{ register(program: Command): void }>;

/** A command's code is loaded only when it is the one asked for, or when all are needed for help. */
const COMMANDS: Record<string, Loader> = {
  init: () => import('./commands/init'),
  doctor: () => import('./commands/doctor'),
  check: () => import('./commands/check'),
  decide: () => import('./commands/decide'),
  run: () => import('./commands/run'),
  gate: () => import('./commands/gate'),
  take: () => import('./commands/take'),
  review: () => import('./commands/review'),
  resume: () => import('./commands/resume'),
  runs: () => import('./commands/runs'),
  report: () => import('./commands/report'),
  stats: () => import('./commands/stats'),
  checkpoint: () => import('./commands/checkpoint'),
  undo: () => import('./commands/undo'),
  hooks: () => import('./commands/hooks'),
  hook: () => import('./commands/hook'),
  apply: () => import('./commands/apply'),
  fingerprint: () => import('./commands/fingerprint'),
  plan: () => import('./commands/plan'),
  lsp: () => import('./commands/lsp'),
};

const FIRST_STEPS = `
To begin:
  gatehouse hooks install             guard the agent that you already use
  gatehouse gate --base origin/main   judge this branch as a pull request
  gatehouse init && gatehouse run     let a model or an agent make the failing tests pass`;

async function main(args: string[]): Promise<void> {
  const program = new Command('gatehouse')
    .description(description)
    .version(version)
    .addHelpText('after', FIRST_STEPS)
    .exitOverride();
  const asked = Object.entries(COMMANDS).find(([name]) => name === args[0])?.[1];
  for (const load of asked ? [asked] : Object.values(COMMANDS)) (await load()).register(program);
  await program.parseAsync(args, { from: 'user' });
}

// The extension's script sets it to start the editor's binary as Node. It must not reach an Electron in the tests.
delete process.env.ELECTRON_RUN_AS_NODE;

const args = process.argv.slice(2);
main(args).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.yes : EXIT.fault;
    return;
  }
  printError(messageOf(error), args.includes('--json'));
  process.exitCode = error instanceof Refusal ? EXIT.no : EXIT.fault;
});
