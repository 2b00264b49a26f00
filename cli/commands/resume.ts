import type { Command } from 'commander';
import { resumeRun } from '../../core/loop/start';
import { findRun, listRuns, readEvents } from '../../core/track/runs';
import { gatedHere, subcommand, type JsonOption } from '../command';
import { driveInTerminal } from '../drive';

const HELP = `
Example:
  gatehouse resume 3f9a`;

export function register(program: Command): void {
  subcommand(program, 'resume', 'go on with a run after your edit, an outage or a crash', HELP)
    .argument('[run]', 'a run, or the start of its id; by default the latest that can go on')
    .option('--test <command>', "the run's own `--test` again, if it holds a credential")
    .action(async (named: string | undefined, options: JsonOption & { test?: string }) => {
      const root = await gatedHere();
      const run = findRun(root, named ?? listRuns(root).find((one) => one.resumable && !one.subject)?.run);
      const terminal = { root, ...options, past: readEvents(root, run) };
      await driveInTerminal(terminal, (host) => resumeRun(root, run, host));
    });
}
