// What the commands have in common.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { projectRoot } from '../core/spec/root';

export interface JsonOption {
  json?: boolean;
}

/** A command with `--json`. `help` follows its options. */
export function subcommand(parent: Command, usage: string, description: string, help = ''): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', help);
}

export function formatOption(formats: string[]): Option {
  return new Option('--format <format>', 'how to print it').choices(formats).default('text');
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

/** The project of a command that writes files. It never reaches wider than it was asked. */
export const here = () => projectRoot(process.cwd());

/** The project of a command that judges a change, or works on a record. */
export const gatedHere = async () => (await import('../core/gating/root')).gatedRoot(process.cwd());
