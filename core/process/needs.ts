// What a shell command needs in order to start, as far as that can be told without running it.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import which from 'which';
import { upFrom } from '../places';
import { binsOf } from './on-path';
import { simpleCommands } from './shell-words';

interface Place {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** One simple command, and where it starts. */
export interface Start extends Place {
  words: string[];
  /** No earlier command could have created what this one needs. */
  first: boolean;
  /** It is part of a script of package.json. */
  scripted: boolean;
}

export interface Missing extends Start {
  kind: 'program' | 'file' | 'folder' | 'script';
  name: string;
}

const SHELL_OWN =
  /^(?:[.:!{}]|\[\[?|@?(?:source|export|set|exec|exit|eval|echo|printf|time|command|ulimit|umask|trap|test|true|false|if|then|else|fi|for|while|do|done|case|esac|call|copy|del|dir|md|mkdir|move|rd|rem|rmdir|start|type|pushd|popd))$/;
const INTERPRETER = /(?:^|\/)(?:node|tsx|python[\d.]*|py|bash|sh|ruby|php|perl)(?:\.exe)?$/;
const MOST_NESTED_SCRIPTS = 4;

const pathOf = (env: NodeJS.ProcessEnv) =>
  Object.entries(env).findLast(([name]) => /^path$/i.test(name))?.[1] ?? '';

export function findProgram(program: string, { cwd, env }: Place): string | undefined {
  const path = process.platform === 'win32' ? `${cwd}${delimiter}${pathOf(env)}` : pathOf(env);
  return (
    which.sync(program.includes('/') ? resolve(cwd, program) : program, { path, nothrow: true }) ?? undefined
  );
}

/** The script of package.json that a command runs. Its `text` is undefined when there is none of that name. */
function scriptRunBy({ words, cwd }: Start): { name: string; text?: string; cwd: string } | undefined {
  const [program = '', verb = '', given = '-'] = words;
  const name = verb === 'run' ? given : verb === 'test' && program !== 'bun' ? verb : '-';
  const options = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  // An option may choose another package, or let the script be absent.
  if (!/^(?:npm|pnpm|yarn|bun)$/.test(program) || [name, ...options].some((word) => word.startsWith('-')))
    return undefined;
  const folder = upFrom(cwd).find((each) => existsSync(join(each, 'package.json')));
  if (folder === undefined) return { name, cwd };
  const manifest = parse(readFileSync(join(folder, 'package.json'), 'utf8')) as
    { scripts?: Record<string, unknown> } | undefined;
  const text = manifest?.scripts?.[name];
  // With Plug'n'Play, Yarn keeps a script's programs outside node_modules, where they cannot be looked for.
  if (typeof text === 'string')
    return upFrom(folder).some((each) => existsSync(join(each, '.pnp.cjs')))
      ? undefined
      : { name, text, cwd: folder };
  return verb === 'run' && /yarn|bun/.test(program) ? undefined : { name, cwd: folder };
}

/** The simple commands in their order, those of package.json's scripts included. It stops where only a shell could tell. */
export function startsOf(command: string, { cwd, env }: Place, depth = 0): Start[] {
  const starts: Start[] = [];
  const readable = command.split(/\$\(|`|\bPATH=|(?:^|[;&|]\s*)(?:cd )?["']?[$%~]/, 1)[0] ?? '';
  for (const all of simpleCommands(readable)) {
    const at = all.findIndex((word) => !/^\w+=/.test(word));
    if (at < 0) continue;
    const words = all.slice(at);
    const assigned = all.slice(0, at).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
    const start = {
      words,
      cwd,
      env: { ...env, ...Object.fromEntries(assigned) },
      first: starts.every((each) => each.words[0] === 'cd'),
      scripted: depth > 0,
    };
    starts.push(start);
    if (words[0] === 'cd') cwd = resolve(cwd, words.at(-1) ?? '');
    if (/^(?:\.|source|call|eval|if|for|while|case|pushd)$/.test(words[0] ?? '')) break;
    const script = scriptRunBy(start);
    if (script?.text === undefined || depth === MOST_NESTED_SCRIPTS) continue;
    const place = { cwd: script.cwd, env: { PATH: [...binsOf(script.cwd), pathOf(env)].join(delimiter) } };
    starts.push(
      ...startsOf(script.text, place, depth + 1).map((each) => ({
        ...each,
        first: each.first && start.first,
      })),
    );
  }
  return starts;
}

function lackOf(start: Start): Pick<Missing, 'kind' | 'name'> | undefined {
  const { words, cwd } = start;
  const [program = '', argument = '-'] = words;
  const lacks = (name: string) => !existsSync(resolve(cwd, name));
  if (program === 'cd')
    return lacks(words.at(-1) ?? '') && words.length > 1 ? { kind: 'folder', name: argument } : undefined;
  if (SHELL_OWN.test(program)) return undefined;
  if (!findProgram(program, start)) return { kind: 'program', name: program };
  if (
    INTERPRETER.test(program) &&
    /^\w[^*?]*\.\w+$|^\.\.?\//.test(argument) &&
    lacks(argument) &&
    lacks(`${argument}.js`)
  )
    return { kind: 'file', name: argument };
  const script = scriptRunBy(start);
  return script && script.text === undefined ? { kind: 'script', name: script.name } : undefined;
}

export function missingIn(command: string, place: Place): Missing[] {
  return startsOf(command, place).flatMap((start) => {
    const lack = lackOf(start);
    return lack ? [{ ...start, ...lack }] : [];
  });
}

/**
 * Whether the output is cmd.exe's complaint of a program that is missing. Every translation quotes its name. Of a
 * path that leads nowhere it says one line, without the name.
 */
export function namesMissingProgram(output: string, command: string, place: Place): boolean {
  const quotes = (name: string) => output.includes(`'${name}'`) || output.includes(`"${name}"`);
  return missingIn(command, place).some(({ kind, name }) => {
    if (kind !== 'program') return false;
    return quotes(name.replaceAll('/', '\\')) || (name.includes('/') && /^.+$/.test(output.trim()));
  });
}
