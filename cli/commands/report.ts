import { Option, type Command } from 'commander';
import { projectRoot } from '../../core/spec/root';
import { findRun } from '../../core/track/runs';
import { print } from '../output';

interface Options {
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

const EXAMPLES = `
Examples:
  gatehouse report                              the latest run
  gatehouse report 3f9a --diffs                 a run by the start of its id
  gatehouse report --format html > run.html     a page with the timeline, plan, Gates and diffs
  gatehouse report --format markdown            for a pull request`;

export function register(program: Command): void {
  program
    .command('report')
    .description('explain one run: its attempts, checks, decisions and change')
    .argument('[run]', 'a run, or the start of its id (default: the latest)')
    .addOption(
      new Option('--format <format>', 'how to write it').choices(Object.keys(FORMATS)).default('text'),
    )
    .option('--diffs', "add each attempt's diff to the text report, and every step too to the Markdown")
    .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
    .addHelpText('after', EXAMPLES)
    .action(async (run: string | undefined, options: Options) => {
      const root = projectRoot(process.cwd());
      print((await FORMATS[options.format](root, findRun(root, run), options)).trimEnd());
    });
}
