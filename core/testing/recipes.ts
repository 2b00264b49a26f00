// The commands that make, just, tox, nox or a shell script would run, one after the other.
import { join, resolve } from 'node:path';
import { type ShellOptions, runShell } from '../process/shell';
import { textOf } from './targets';

const DRY_RUN_MS = 20_000;
const STOPS_AT_FAILURE = /^\s*set .*(?:-[a-z]*e|errexit)|^#!.* -[a-z]*e|&&|\|\| *exit|\bexit [1-9]/m;

/** One command a line, with only the first branch of an `if`. Empty for any other command, and where the tool cannot say. */
export async function recipeOf(command: string, options: ShellOptions): Promise<string> {
  return (await linesOf(command, options)).replace(/\bel(?:se|if)\b.*?\bfi\b|^\s*#[^\n]*|\\\r?\n/gms, ' ');
}

async function linesOf(command: string, options: ShellOptions): Promise<string> {
  async function printedBy(dryRun: string): Promise<string> {
    const { exitCode, output } = await runShell(dryRun, { ...options, timeoutMs: DRY_RUN_MS });
    return exitCode === 0 ? output : '';
  }
  const [, start = '', tool = '', args = ''] =
    /^((?:\w+=\S* )*(?:\S+ (?:run|-m) |(?:ba)?sh )?(?:\S*[/\\])?([^\s/\\]+))( .*)?$/.exec(command) ?? [];
  // Even a dry run executes the lines that start make again, unless its shell does nothing.
  if (/^g?make$/.test(tool)) return printedBy(`${start} -n --no-print-directory${args} SHELL=true`);
  if (tool === 'just') return printedBy(`${start} --dry-run${args}`);
  if (tool === 'tox') {
    const config = await printedBy(`${start} config -k commands${args.replace(/^ (?:run|r)\b/, '')}`);
    return config.replace(/^commands =/gm, '');
  }
  if (tool === 'nox') return inNoxfile(textOf(join(options.cwd, 'noxfile.py')), args);
  const script = textOf(resolve(options.cwd, start.split(' ').at(-1) ?? ''));
  const isShell = tool.endsWith('.sh') || /^#!.*\b(?:ba|da|z)?sh\b/.test(script);
  return isShell && STOPS_AT_FAILURE.test(script) ? script : '';
}

/** Without `-s`, every session runs even after one has failed, so only a named one is read. */
function inNoxfile(source: string, args: string): string {
  const session = / (?:-s|-e|--sessions?) (\w+)/.exec(args)?.[1];
  const body = source.split(/^def /m).find((each) => each.startsWith(`${session}(`)) ?? '';
  return Array.from(body.matchAll(/\.run\(([^)]*)/g), ([, words = '']) =>
    Array.from(words.matchAll(/["']([^"']*)["']/g), ([, word]) => word).join(' '),
  ).join('\n');
}
