import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { findProgram, missingIn, startsOf, type Missing, type Start } from '../process/needs';
import { SETTINGS_FILE } from '../spec/root';

const PYTHON = /(?:^|\/)(?:python[\d.]*|py)(?:\.exe)?$/;
const ABSENT_EXIT = 3;
/** Only the top of a dotted name is looked for, which imports nothing. */
const FIND_MODULE = `import importlib.util, sys; sys.exit(0 if importlib.util.find_spec(sys.argv[1]) else ${ABSENT_EXIT})`;
const TIMEOUT_MS = 15_000;

function adviceOn({ kind, name, cwd, scripted }: Missing): string {
  const change = `change the command in ${SETTINGS_FILE}`;
  if (kind === 'script') return `package.json has no script \`${name}\`. Add it, or ${change}.`;
  if (kind !== 'program') return `The ${kind} \`${name}\` does not exist. Create it, or ${change}.`;
  if (name.includes('/') && existsSync(resolve(cwd, name))) return `\`${name}\` is not executable.`;
  return scripted
    ? `\`${name}\`, which a script of package.json runs, was not found. Install the project's packages.`
    : `\`${name}\` was not found. Install it, put it on PATH, or ${change}.`;
}

/** Asks the Python of `python -m NAME` whether it has that module. */
async function missingModule(start: Start): Promise<string | undefined> {
  const [python = '', flag, module = ''] = start.words;
  const program = PYTHON.test(python) && flag === '-m' && start.first && findProgram(python, start);
  if (!program) return undefined;
  const name = module.replace(/\..*/, '');
  const options = { cwd: start.cwd, env: start.env, timeout: TIMEOUT_MS, windowsHide: true };
  const error = await new Promise<{ code?: unknown } | null>((done) =>
    execFile(program, ['-c', FIND_MODULE, name], options, done),
  );
  if (!error) return undefined;
  return error.code === ABSENT_EXIT
    ? `\`${python}\` has no module ${name}. Install it there, or activate the environment that has it.`
    : `\`${python}\` does not start. Install Python, or make its environment again.`;
}

/** Why a command cannot start, if that shows without running it. A file that an earlier step may make is let pass. */
export async function problemWith(command: string, root: string): Promise<string | undefined> {
  const place = { cwd: root, env: process.env };
  const missing = missingIn(command, place).find(
    ({ first, kind, name }) =>
      first || (kind === 'program' && !name.includes('/') && !/\|\||install|\bci\b/.test(command)),
  );
  if (missing) return adviceOn(missing);
  return (await Promise.all(startsOf(command, place).map(missingModule))).find(Boolean);
}
