import type { Command } from 'commander';
import { projectRoot } from '../../core/spec/root';
import { type Initialised, initProject } from '../../core/setup/init';
import { colour, plain, print, printJson } from '../output';

const EXAMPLES = `
It looks at the project's files, at PATH and at which key variables are set. It asks each model server that it
finds for its list of models, and sends nothing else.

Examples:
  $ gatehouse init
  $ gatehouse init --json`;

function show({ file, created, test, cogs, notes }: Initialised): void {
  if (!created) {
    print(`${plain(file)} exists already, and was left as it is. \`gatehouse doctor\` checks it.`);
    return;
  }
  print(`Wrote ${plain(file)}`);
  print(`  Tests  ${test ? plain(test) : colour.yellow('none detected: set `test` in the file')}`);
  print(
    `  Cogs   ${plain(cogs.map(({ id, model }) => (model ? `${id} (${model})` : id)).join(', ')) || colour.yellow('none found: list a model or an agent under `cogs`')}`,
  );
  for (const note of notes) print(`${colour.yellow('!')} ${plain(note)}`);
  print();
  print(
    test && cogs.length > 0
      ? 'Next: look over the Cogs in the file, then `gatehouse run` to make the failing tests pass.'
      : 'Next: fill in the file, then `gatehouse doctor` to check it.',
  );
  print('To have the Gates judge your own agent instead: `gatehouse hooks install`.');
}

export function register(program: Command): void {
  program
    .command('init')
    .description('write a gatehouse.yaml with the test command and the Cogs at hand')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async ({ json }: { json?: boolean }) => {
      const result = await initProject(projectRoot(process.cwd()));
      if (json) printJson(result);
      else show(result);
    });
}
