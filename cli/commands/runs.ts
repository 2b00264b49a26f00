import type { Command } from 'commander';
import { ageText, costText, goalText, statusLabel } from '../../core/report/words';
import { countText, oneLine } from '../../core/text';
import { listRuns, type RunSummary } from '../../core/track/runs';
import { spendJson } from '../../core/track/spend';
import { gatedHere, subcommand, wholeNumber, type JsonOption } from '../command';
import { marked, tableLines } from '../layout';
import { colour, inline, print, printJson } from '../output';

const IN_A_TERMINAL = 20;
const HELP = '\nExamples:\n  gatehouse runs\n  gatehouse runs --limit 1 --json';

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
  subcommand(program, 'runs', "list this project's runs, newest first", HELP)
    .option('-n, --limit <count>', `only the latest (default: ${IN_A_TERMINAL} in a terminal)`, wholeNumber)
    .option('--all', 'every run, in a terminal too')
    .action(list);
}

async function list({ limit, all, json }: JsonOption & { limit?: number; all?: boolean }): Promise<void> {
  const runs = listRuns(await gatedHere());
  const asJson = (run: RunSummary) => ({ ...run, cost: spendJson(run.cost) });
  if (json) return printJson({ runs: runs.slice(0, limit).map(asJson) });
  if (runs.length === 0) return print('No runs yet. Start one with `gatehouse run`.');
  const most = limit ?? (process.stdout.isTTY && !all ? IN_A_TERMINAL : Infinity);
  // A run that can go on needs a person, however old it is.
  const shown = runs.filter(({ resumable }, index) => index < most || (resumable && limit === undefined));
  print(tableLines(['Run', 'Status', 'Started', 'Attempts', 'Cost', 'Goal'], shown.map(row)));
  const hidden = runs.length - shown.length;
  if (hidden > 0 && limit === undefined)
    print(colour.dim(`and ${countText(hidden, 'older run')}: gatehouse runs --all`));
}
