import type { Command } from 'commander';
import { takeWork, type Taken } from '../../core/gating/take';
import { outcomeLabel, totalsOf } from '../../core/report/judged';
import { projectRoot } from '../../core/spec/root';
import { findRun } from '../../core/track/runs';
import { terminalHost } from '../gate/host';
import { findingLines } from '../gate/text';
import { colour, print, printJson } from '../output';
import { factLines, fileLines, inline, marked } from '../progress/lines';
import { wholeNumber } from '../whole-number';

interface Options {
  attempt?: number;
  branch?: string;
  tests: boolean;
  json?: boolean;
}

const HELP = `
The Gates judge the change first. What they stop is never taken; anything else that they find is shown.

Examples:
  gatehouse take 3f9a                     the attempts that the run kept, or the change that it holds
  gatehouse take 3f9a --attempt 2         that attempt, with the ones that it built on
  gatehouse take 3f9a --branch half-fix   as one commit on a new branch`;

function takenLines({ run, attempt, files, verdict, warnings, branch }: Taken): string[] {
  const { mark, word } = outcomeLabel(verdict);
  const where = branch ? `committed on the new branch ${branch.name}` : 'in your project, not committed';
  return [
    `${colour.bold(`Took run ${run}${attempt ? ` as of attempt ${attempt}` : ''}`)}  ${inline(where)}`,
    ...fileLines(files),
    ...warnings.map((warning) => `  ${marked('warning', inline(warning))}`),
    '',
    `The Gates' verdict: ${colour.bold(marked(mark, word))}  ${colour.dim(totalsOf(verdict))}`,
    ...findingLines(verdict),
    '',
    ...factLines([
      branch ? ['See it', `git show ${branch.commit.slice(0, 12)}`] : ['Undo', `gatehouse undo ${run}`],
    ]),
  ];
}

export function register(program: Command): void {
  program
    .command('take')
    .description('hand over the best that an unresolved run reached, or one of its attempts')
    .argument('<run>', 'a run, or the start of its id')
    .option('--attempt <number>', 'take this attempt', wholeNumber)
    .option('--branch <name>', 'commit it on a new branch, and leave the tree alone')
    .option('--no-tests', 'judge it without running the tests')
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(async (named: string, { json, ...options }: Options) => {
      const root = projectRoot(process.cwd());
      const taken = await takeWork({ root, run: findRun(root, named), ...options }, terminalHost());
      return json ? printJson(taken) : print(takenLines(taken).join('\n'));
    });
}
