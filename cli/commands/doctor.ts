import type { Command } from 'commander';
import { examine } from '../../core/setup/doctor';
import { conclusionOf, detailOf, markOf } from '../../core/setup/finding';
import { oneLine } from '../../core/text';
import { gatedHere, subcommand, type JsonOption } from '../command';
import { EXIT } from '../exit';
import { indented, marked } from '../layout';
import { inline, print, printJson } from '../output';

const HELP = `
It does not run the tests or prompt a model: it asks each Cog's server for its list of models, and says what it
could not check. It exits with 1 when something must be mended.

Examples:
  gatehouse doctor
  gatehouse doctor --json`;

export function register(program: Command): void {
  subcommand(program, 'doctor', 'say what a run still needs, and how to mend it', HELP).action(doctor);
}

async function doctor({ json }: JsonOption): Promise<void> {
  const findings = await examine(await gatedHere(), {});
  const ok = findings.every((found) => found.ok);
  process.exitCode = ok ? EXIT.yes : EXIT.no;
  if (json) return printJson({ ok, findings });
  for (const found of findings)
    print(
      `${marked(markOf(found))} ${inline(oneLine(found.title, Infinity))}`,
      indented(detailOf(found) ?? '', '    '),
    );
  print('', conclusionOf(findings));
}
