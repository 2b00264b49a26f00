import { parse } from 'shell-quote';
import { commandsIn } from './shell-text';

const WRAPPER =
  /^(?:\w+=.*|env|cross-env|exec|time|nice|npx|bunx|uv|poetry|pipenv|bundle|run|c8|nyc|if|then|else|do|!|-.*)$/;

/** The words of each simple command, without what it redirects its output to. */
export function simpleCommands(text: string): string[][] {
  // A backslash between two names is a Windows path, not an escape.
  const lines = text
    .replaceAll('\\\n', ' ')
    .replace(/(?<=[\w.])\\(?=[\w.])/g, '/')
    .split('\n');
  const commands: string[][] = [];
  for (const { words, redirections, joiner } of lines.flatMap((line) => commandsIn(line))) {
    const inputs = redirections.flatMap(({ operator, word }) => (operator.endsWith('<') ? word : []));
    const values = valuesOf([...words, ...inputs]).flatMap((value) => value.split(/(?<=^--[\w-]+)=/));
    // The words after a substitution start no command.
    if (/^\)+$/.test(joiner)) commands.at(-1)?.push(...values);
    else commands.push(values);
  }
  return commands;
}

/** Without quotes, variables and globs. */
function valuesOf(words: string[]): string[] {
  try {
    return parse(words.join(' '), { PWD: '.' }).filter((entry) => typeof entry === 'string');
  } catch {
    // A substitution that the parser does not know.
    return words;
  }
}

/** A command from the program that does the work, without `env A=1`, `npx` or `uv run` before it. */
export function unwrapped(words: string[]): string[] {
  const first = words.findIndex((word) => !WRAPPER.test(word));
  return first === -1 ? [] : words.slice(first);
}
