import { isAbsolute, posix, relative } from 'node:path';
import type { Change, Side } from '../change/change';
import { scriptsOf } from '../testing/detect';
import { simpleCommands, unwrapped } from '../process/shell-words';
import type { GuardContext } from './context';

type ReadText = Side['read'];

/** What in a project decides how a shell command behaves. Paths need not exist: creating one changes it too. */
export interface CommandParts {
  /** The scripts that it executes, and the files that its options load. */
  programs: Set<string>;
  /** Its other arguments. */
  operands: Set<string>;
  /** The scripts that it runs from each package.json. */
  packageScripts: Map<string, Set<string>>;
  /** The text of the command and of each script and recipe that it runs. */
  texts: string[];
}

const INTERPRETER =
  /^(?:node|tsx|ts-node|deno|bun|python[\d.]*|py|(?:ba|z|da)?sh|ruby|perl|php|pwsh|java|go)$/;
const LOADS_A_FILE =
  /^(?:-c|-r|--config|--config-file|--rcfile|--require|--import|--loader|--test-reporter)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
/** Programs that take their orders from a file that the command does not name. */
const RECIPES = new Map([
  ['make', ['Makefile', 'makefile', 'GNUmakefile']],
  ['just', ['justfile', 'Justfile']],
  ['rake', ['Rakefile']],
  ['task', ['Taskfile.yml', 'Taskfile.yaml']],
]);
const JAVA_ROOTS = ['', 'src/', 'src/main/java/'];

class Reader {
  readonly parts: CommandParts = {
    programs: new Set(),
    operands: new Set(),
    packageScripts: new Map(),
    texts: [],
  };

  constructor(
    private readonly root: string,
    private readonly read: ReadText,
  ) {}

  async command(text: string, start: string): Promise<void> {
    this.parts.texts.push(text);
    let folder = start;
    for (const words of simpleCommands(text)) {
      const [program, ...args] = unwrapped(words);
      if (program === 'cd') folder = this.pathOf(folder, args[0] ?? '.');
      else if (program) await this.simple(program, args, folder);
    }
  }

  private pathOf(folder: string, word: string): string {
    return isAbsolute(word) ? relative(this.root, word).replaceAll('\\', '/') : posix.join(folder, word);
  }

  private async simple(program: string, args: string[], folder: string): Promise<void> {
    const name = posix.basename(program).replace(/\.(?:exe|cmd)$/, '');
    const after = (option: RegExp) => args.filter((_, at) => option.test(args[at - 1] ?? ''));
    const operands = args.filter((word) => !word.startsWith('-'));
    const programs = [...(RECIPES.get(name) ?? []), ...after(LOADS_A_FILE)];
    if (program.includes('/') || /\.\w+$/.test(program)) programs.push(program);
    if (RECIPES.has(name)) programs.push(...after(/^-f$/));
    if (/^(?:source|\.)$/.test(program)) programs.push(...operands.slice(0, 1));
    if (INTERPRETER.test(name)) programs.push(...scriptsIn(name, args));
    if (name.endsWith('sh')) for (const inline of after(/^-\w*c$/)) await this.command(inline, folder);
    if (PACKAGE_MANAGER.test(name)) {
      const [inside] = after(/^(?:--prefix|--cwd|--dir|-C|-w|--workspace)$/);
      const script = operands.find((word) => word !== inside && !/^run(?:-script)?$/.test(word)) ?? '';
      await this.packageScript(script === 't' ? 'test' : script, this.pathOf(folder, inside ?? '.'));
    }
    for (const word of operands) this.parts.operands.add(this.pathOf(folder, word));
    for (const word of programs) await this.program(this.pathOf(folder, word), folder);
  }

  private async program(path: string, folder: string): Promise<void> {
    if (this.parts.programs.has(path) || path.startsWith('../')) return;
    this.parts.programs.add(path);
    if (/\.(?:ba)?sh$/.test(path)) await this.command(await this.read(path), folder);
    else this.parts.texts.push(await this.read(path));
  }

  private async packageScript(name: string, folder: string): Promise<void> {
    const manifest = posix.join(folder, 'package.json');
    const seen = this.parts.packageScripts.get(manifest) ?? new Set();
    if (seen.has(name)) return;
    this.parts.packageScripts.set(manifest, seen);
    const scripts = scriptsOf(await this.read(manifest));
    for (const step of [`pre${name}`, name, `post${name}`]) {
      seen.add(step);
      if (typeof scripts[step] === 'string') await this.command(scripts[step], folder);
    }
  }
}

/** The file that an interpreter executes, as opposed to the files that it is handed. */
function scriptsIn(interpreter: string, args: string[]): string[] {
  for (const [at, word] of args.entries()) {
    if (/^(?:-c|--check|--eval|vet|build|test|fmt|lint)$/.test(word)) return [];
    if (/^-[ep]$/.test(word) && !interpreter.endsWith('sh')) return [];
    if (word === '-m') {
      const module = (args[at + 1] ?? '').replaceAll('.', '/');
      return [`${module}.py`, `${module}/__main__.py`];
    }
    if (word.startsWith('-') || word === 'run' || LOADS_A_FILE.test(args[at - 1] ?? '')) continue;
    if (interpreter === 'java' && /(?:^|\.)[A-Z]\w*$/.test(word))
      return JAVA_ROOTS.map((root) => `${root}${word.replaceAll('.', '/')}.java`);
    if (/\.\w+$/.test(word)) return [word];
    if (!args[at - 1]?.startsWith('-')) return [word, `${word}.js`];
  }
  return [];
}

/** Follows commands through `cd`, package.json's scripts and shell scripts, each once, without running anything. */
export async function commandParts(root: string, commands: string[], read: ReadText): Promise<CommandParts> {
  const reader = new Reader(root, read);
  for (const command of commands) await reader.command(command, '.');
  return reader.parts;
}

const ofTestCommand = new WeakMap<Change, Promise<CommandParts>>();

/** The parts of the test command before a change. They are worked out once for all its Guards. */
export function testCommandParts({ root, settings }: GuardContext, change: Change): Promise<CommandParts> {
  const parts = ofTestCommand.get(change) ?? commandParts(root, [settings.test ?? ''], change.before.read);
  ofTestCommand.set(change, parts);
  return parts;
}

/** Those of these scripts that differ between two texts of a package.json. */
export function changedScripts(names: Iterable<string>, before: string, after: string): string[] {
  const [old, now] = [scriptsOf(before), scriptsOf(after)];
  return [...names].filter((name) => old[name] !== now[name]);
}
