import type { Command } from 'commander';
import { resumeRun } from '../../core/loop/start';
import { projectRoot } from '../../core/spec/root';
import { findRun, listRuns, readEvents } from '../../core/track/runs';
import { driveInTerminal } from '../drive';

export function register(program: Command): void {
  program
    .command('resume')
    .description('go on with a run after your edit, an outage or an interruption')
    .argument('[run]', 'a run, or the start of its id; by default the latest that can go on')
    .option('--test <command>', "the run's own `--test` again, if it holds a credential")
    .option('--json', 'print one event a line')
    .addHelpText('after', '\nExample:\n  gatehouse resume 3f9a')
    .action(async (named: string | undefined, options: { json?: boolean; test?: string }) => {
      const root = projectRoot(process.cwd());
      const run = findRun(
        root,
        named ?? listRuns(root).find(({ resumable, subject }) => resumable && !subject)?.run,
      );
      await driveInTerminal({ root, ...options, past: readEvents(root, run) }, (host) =>
        resumeRun(root, run, host),
      );
    });
}
