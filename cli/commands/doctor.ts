import type { Command } from 'commander';
import { projectRoot } from '../../core/spec/root';
import { examine } from '../../core/setup/doctor';
import { type Finding, conclusionOf, detailOf } from '../../core/setup/finding';
import { EXIT } from '../exit';
import { colour, plain, print, printJson } from '../output';

const EXAMPLES = `
It does not run the tests or prompt a model: it asks each Cog's server for its list of models, and says what it
could not check. It exits with 1 when something must be mended.

Examples:
  $ gatehouse doctor
  $ gatehouse doctor --json`;

function show(found: Finding): void {
  const { ok, title } = found;
  const detail = detailOf(found);
  const mark = ok === 'warning' ? colour.yellow('!') : ok ? colour.green('✓') : colour.red('✗');
  print(`${mark} ${plain(title)}`);
  if (detail) print(plain(detail).replace(/^/gm, '    '));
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
      print(`\n${conclusionOf(findings)}`);
    });
}
