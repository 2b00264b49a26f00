import type { Command } from 'commander';
import { checkPlan } from '../../core/plan/check';
import { MAX_PLAN_MB } from '../../core/plan/parse';
import { projectRoot } from '../../core/spec/root';
import { EXIT } from '../exit';
import { colour, plain, print, printJson } from '../output';
import { readInput } from '../read-input';

export function register(program: Command): void {
  program
    .command('plan')
    .description('work with plans')
    .command('check')
    .description('check that a plan is well formed, has no cycle and names only what exists')
    .argument('<file>', 'the plan, as JSON; - for standard input')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      '\nExamples:\n  gatehouse plan check plan.json\n  gatehouse plan check plan.json --json',
    )
    .action(check);
}

async function check(file: string, options: { json?: boolean }): Promise<void> {
  const text = (await readInput(file, MAX_PLAN_MB)).toString('utf8');
  const { outcome, problems, warnings, plan } = await checkPlan(projectRoot(process.cwd()), text);
  const order = plan?.tasks.map((task) => task.id);
  process.exitCode = outcome === 'ok' ? EXIT.yes : EXIT.no;
  if (options.json) return printJson({ outcome, problems, warnings, order });

  print(
    order
      ? `${colour.green('ok')}: tasks run in the order ${plain(order.join(', '))}`
      : colour.red(`${outcome}:`),
  );
  for (const problem of problems) print(`  ${plain(problem)}`);
  for (const warning of warnings) print(`${colour.yellow('warning')}: ${plain(warning)}`);
}
