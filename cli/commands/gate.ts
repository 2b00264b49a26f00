import { writeFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { gitSubject, type Target } from '../../core/gating/git-subject';
import { newRunId } from '../../core/track/recorder';
import { formatOption, gatedHere, subcommand, type JsonOption } from '../command';
import { EXIT } from '../exit';
import { FORMATS, type Format } from '../gate/formats';
import { terminalHost } from '../gate/host';
import { print } from '../output';

type Output = [format: Format, file: string];

interface Options extends JsonOption {
  staged?: boolean;
  base?: string;
  tests: boolean;
  approvedBy?: string;
  format: Format;
  write?: Output[];
}

const EXITS = { passed: EXIT.yes, failed: EXIT.no, stopped: EXIT.no, waiting: EXIT.waiting };

const HELP = `
The rules come from before the change, and nothing in the project is touched.
Exit codes: 0 passed, 1 failed or stopped, 3 a person is needed.

Examples:
  gatehouse gate                          the uncommitted work, untracked files included
  gatehouse gate --staged --no-tests      what \`git commit\` would commit
  gatehouse gate --base origin/main --format github --write markdown=/tmp/comment.md`;

function withOutput(text: string, outputs: Output[] = []): Output[] {
  const [, format = '', file = ''] = /^(\w+)=(.+)$/s.exec(text) ?? [];
  if (Object.hasOwn(FORMATS, format)) return [...outputs, [format as Format, file]];
  throw new InvalidArgumentError(`Write it as FORMAT=FILE, with one of ${Object.keys(FORMATS).join(', ')}.`);
}

export function register(program: Command): void {
  subcommand(program, 'gate', 'judge uncommitted work, the index or a branch by tests and Gates', HELP)
    .addOption(new Option('--staged', 'judge the index').conflicts('base'))
    .option('--base <ref>', 'judge everything since the merge base with this ref')
    .option('--no-tests', 'leave the tests out')
    .option('--approved-by <name>', 'answer what needs a person; it lifts no stop and no failure')
    .addOption(formatOption(Object.keys(FORMATS)).conflicts('json'))
    .option('--write <format=file>', 'also write the verdict to a file; may be repeated', withOutput)
    .action(gate);
}

async function gate({ staged, base, tests, approvedBy, format, json, write = [] }: Options): Promise<void> {
  const root = await gatedHere();
  const target: Target = base === undefined ? { kind: staged ? 'index' : 'tree' } : { kind: 'branch', base };
  const run = newRunId();
  const host = terminalHost();
  const subject = await gitSubject(root, target, host, async () => {
    await import('../../core/gating/gate');
    (await import('../../core/secrets/files')).filesWithSecrets(root, run);
  });
  const { gateChange } = await import('../../core/gating/gate');
  const gated = await gateChange({ root, subject, run, tests, approvedBy: approvedBy?.trim() }, host);
  print(FORMATS[json ? 'json' : format](gated, subject));
  for (const [other, file] of write)
    writeFileSync(file, `${stripVTControlCharacters(FORMATS[other](gated, subject))}\n`);
  process.exitCode = EXITS[gated.verdict.outcome];
}
