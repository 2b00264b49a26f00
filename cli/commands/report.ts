import type { Command } from 'commander';
import { findRun } from '../../core/track/runs';
import { formatOption, gatedHere, subcommand, type JsonOption } from '../command';
import { print } from '../output';

interface Options extends JsonOption {
  format: keyof typeof FORMATS;
  diffs?: boolean;
}

const FORMATS = {
  text: async (root, run, options) =>
    (await import('../progress/text-report')).textReport(root, run, options),
  markdown: async (root, run, options) =>
    (await import('../../core/report/markdown')).markdownReport(root, run, options),
  json: async (root, run) => JSON.stringify((await import('../../core/report/json')).jsonReport(root, run)),
  html: async (root, run) => (await import('../../core/report/html')).htmlReport(root, run),
} satisfies Record<string, (root: string, run: string, options: { diffs?: boolean }) => Promise<string>>;

const HELP = `
Examples:
  gatehouse report                              the latest run
  gatehouse report 3f9a --diffs                 a run by the start of its id
  gatehouse report --format html > run.html     a page with the timeline, plan, Gates and diffs
  gatehouse report --format markdown            for a pull request`;

export function register(program: Command): void {
  subcommand(program, 'report', 'explain one run: its attempts, checks, decisions and change', HELP)
    .argument('[run]', 'a run, or the start of its id (default: the latest)')
    .addOption(formatOption(Object.keys(FORMATS)))
    .option('--diffs', "add each attempt's diff to the text report, and every step too to the Markdown")
    .action(async (run: string | undefined, options: Options) => {
      const root = await gatedHere();
      print(
        (await FORMATS[options.json ? 'json' : options.format](root, findRun(root, run), options)).trimEnd(),
      );
    });
}
