import type { Command } from 'commander';
import { ageText, costText, goalText, statusLabel } from '../../core/report/words';
import { projectRoot } from '../../core/spec/root';
import { countText, oneLine } from '../../core/text';
import { listRuns, type RunSummary } from '../../core/track/runs';
import { spendJson } from '../../core/track/spend';
import { colour, print, printJson } from '../output';
import { inline, marked } from '../progress/lines';
import { tableLines } from '../progress/table';
import { wholeNumber } from '../whole-number';

const IN_A_TERMINAL = 20;

function row(summary: RunSummary): string[] {
  const { mark, word } = statusLabel(summary);
  const known = summary.status !== 'unreadable';
  return [
    summary.run,
    marked(mark, word),
    ageText(summary.started),
    known && !summary.subject ? String(summary.attempts) : '',
    known ? costText(summary.cost).replace('cost ', '') : '',
    inline(known ? oneLine(goalText(summary.goal), 60) : (summary.reason ?? '')),
  ];
}

export function register(program: Command): void {
  program
    .command('runs')
    .description("list this project's runs, newest first")
    .option(
      '-n, --limit <count>',
      `only the latest (default: ${IN_A_TERMINAL} in a terminal, otherwise all)`,
      wholeNumber,
    )
    .option('--all', 'every run, in a terminal too')
    .option('--json', 'print JSON')
    .addHelpText('after', '\nExamples:\n  gatehouse runs\n  gatehouse runs --limit 1 --json')
    .action(({ limit, all, json }: { limit?: number; all?: boolean; json?: boolean }) => {
      const runs = listRuns(projectRoot(process.cwd()));
      if (json)
        return printJson({
          runs: runs.slice(0, limit).map((run) => ({ ...run, cost: spendJson(run.cost) })),
        });
      if (runs.length === 0) return print('No runs yet. Start one with `gatehouse run`.');
      const most = limit ?? (process.stdout.isTTY && !all ? IN_A_TERMINAL : Infinity);
      // A run that can go on needs a person, however old it is.
      const shown = runs.filter(({ resumable }, index) => index < most || (resumable && limit === undefined));
      print(tableLines(['Run', 'Status', 'Started', 'Attempts', 'Cost', 'Goal'], shown.map(row)).join('\n'));
      const hidden = runs.length - shown.length;
      if (hidden > 0 && limit === undefined)
        print(colour.dim(`and ${countText(hidden, 'older run')}: gatehouse runs --all`));
    });
}
