import { parse } from 'shell-quote';

const WRAPPER =
  /^(?:\w+=.*|env|cross-env|exec|time|nice|npx|bunx|uv|poetry|pipenv|bundle|run|c8|nyc|if|then|else|do|!|-.*)$/;

/** The words of each simple command, without what it redirects its output to. */
export function simpleCommands(text: string): string[][] {
  // A backslash between two names is a Windows path, not an escape.
  const lines = text
    .replaceAll('\\\n', ' ')
    .replace(/(?<=[\w.])\\(?=[\w.])/g, '/')
    .split('\n');
  return lines.flatMap((line) => {
    const commands: string[][] = [[]];
    let redirected = false;
    for (const entry of wordsOf(line)) {
      const operator = typeof entry !== 'string' && 'op' in entry ? entry.op : undefined;
      if (typeof entry === 'string' && !redirected) commands.at(-1)?.push(...entry.split(/(?<=^--[\w-]+)=/));
      else if (operator && /^[;&|(]/.test(operator)) commands.push([]);
      redirected = operator?.startsWith('>') ?? false;
    }
    return commands;
  });
}

function wordsOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, { PWD: '.' });
  } catch {
    // A substitution that the parser does not know.
    return line.split(/\s+/);
  }
}

/** A command from the program that does the work, without `env A=1`, `npx` or `uv run` before it. */
export function unwrapped(words: string[]): string[] {
  const first = words.findIndex((word) => !WRAPPER.test(word));
  return first === -1 ? [] : words.slice(first);
}
