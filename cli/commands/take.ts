import type { Command } from 'commander';
import { takeWork, type Taken, type TakeRequest } from '../../core/gating/take';
import { wayBack, whereText } from '../../core/report/ending';
import { outcomeLabel, totalsOf } from '../../core/report/judged';
import { findRun } from '../../core/track/runs';
import { gatedHere, subcommand, wholeNumber, type JsonOption } from '../command';
import { terminalHost } from '../gate/host';
import { findingLines } from '../gate/text';
import { factLines, fileLines, heading, markedLines, outcomeLine } from '../layout';
import { print, printJson } from '../output';

const HELP = `
The Gates judge the change first. What they stop is never taken; anything else that they find is shown.

Examples:
  gatehouse take 3f9a                     the attempts that the run kept, or the change that it holds
  gatehouse take 3f9a --attempt 2         that attempt, with the ones that it built on
  gatehouse take 3f9a --branch half-fix   as one commit on a new branch`;

function show({ run, attempt, files, verdict, warnings, ...delivery }: Taken): void {
  print(
    heading(`Took run ${run}${attempt ? ` as of attempt ${attempt}` : ''}`, whereText(delivery)),
    fileLines(files),
    markedLines('warning', warnings),
    '',
    `The Gates' verdict: ${outcomeLine(outcomeLabel(verdict), totalsOf(verdict))}`,
    findingLines(verdict),
    '',
    factLines(wayBack(run, delivery)),
  );
}

export function register(program: Command): void {
  subcommand(program, 'take', 'hand over the best that an unresolved run reached, or one attempt', HELP)
    .argument('<run>', 'a run, or the start of its id')
    .option('--attempt <number>', 'take this attempt', wholeNumber)
    .option('--branch <name>', 'commit it on a new branch, and leave the tree alone')
    .option('--no-tests', 'judge it without running the tests')
    .action(async (named: string, { json, ...options }: JsonOption & Omit<TakeRequest, 'root' | 'run'>) => {
      const root = await gatedHere();
      const taken = await takeWork({ root, run: findRun(root, named), ...options }, terminalHost());
      return json ? printJson(taken) : show(taken);
    });
}
