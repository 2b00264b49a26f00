import { decoded } from './bytes';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/;

export interface Names {
  from?: string;
  to?: string;
}

/** A name as git writes it: in C's quotes when it holds anything unusual. */
export function unquoted(text: string): string {
  const inside = QUOTED.exec(text)?.[1];
  if (inside === undefined) return decoded(text);
  return decoded(
    inside.replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    ),
  );
}

/** The name after `---` or `+++`. `diff -N` marks a missing file by dating it at the epoch. */
export function sideName(text: string): string | undefined {
  const [name = '', date = ''] = text.replace(/\r$/, '').split('\t');
  const missing =
    name.trim() === '/dev/null' || /^(?:1970-01-01|1969-12-31) \d\d:\d\d:00(?:\.0+)? /.test(date);
  return missing ? undefined : unquoted(text.includes('\t') ? name : name.replace(/(?<! ) +$/, ''));
}

/** The names after `diff --git`, prefixes included. Unquoted ones may hold spaces, but are then equally long. */
export function gitNames(text: string): Names {
  const middle = (text.length - 1) / 2;
  const gap = QUOTED.exec(text)?.[0].length ?? (text[middle] === ' ' ? middle : text.search(/ "?b\//));
  return gap < 0 ? {} : { from: unquoted(text.slice(0, gap)), to: unquoted(text.slice(gap + 1)) };
}

const withoutFolder = (name: string) => name.slice(name.indexOf('/') + 1);

/**
 * Drops `a/` and `b/`. `command` holds the names of the `diff` line above, if there is one: it shows other
 * prefixes (`i/` and `w/`, `old/` and `new/`), or that there are none.
 */
export function withoutPrefixes({ from, to }: Names, command: Names): Names {
  if (command.from !== undefined && command.to !== undefined) {
    if (command.from === command.to) return { from, to };
    if (withoutFolder(command.from) === withoutFolder(command.to)) {
      const strip = (name?: string) =>
        name === command.from || name === command.to ? name && withoutFolder(name) : name;
      return { from: strip(from), to: strip(to) };
    }
  }
  if (from === to) return { from, to };
  const names = { from: from?.replace(/^a\//, ''), to: to?.replace(/^b\//, '') };
  const isBackup =
    names.to !== undefined && names.from?.replace(/(?:\.orig|\.old|\.bak|~)$/, '') === names.to;
  return isBackup ? { from: names.to, to: names.to } : names;
}
