import type { Command } from 'commander';
import { projectRoot } from '../../core/settings/root';
import { type Finding, examine } from '../../core/setup/doctor';
import { EXIT } from '../exit';
import { colour, plain, print, printJson } from '../output';

const EXAMPLES = `
It runs none of the project's commands and contacts nothing. It exits with 1 when something must be mended.

Examples:
  $ gatehouse doctor
  $ gatehouse doctor --json`;

function show({ ok, title, advice }: Finding): void {
  const mark = ok === 'warning' ? colour.yellow('!') : ok ? colour.green('✓') : colour.red('✗');
  print(`${mark} ${plain(title)}`);
  if (advice) print(plain(advice).replace(/^/gm, '    '));
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('say what a run still needs, and how to mend it')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async ({ json }: { json?: boolean }) => {
      const findings = await examine(projectRoot(process.cwd()), {});
      const problems = findings.filter(({ ok }) => ok === false).length;
      process.exitCode = problems === 0 ? EXIT.yes : EXIT.no;
      if (json) return printJson({ ok: problems === 0, findings });
      findings.forEach(show);
      print(problems === 0 ? '\nReady for `gatehouse run`.' : `\n${problems} to mend before a run.`);
    });
}
