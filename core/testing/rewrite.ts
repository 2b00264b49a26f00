// Edits the commands of a shell line word by word, and those of the package scripts that it starts.
import { join, resolve } from 'node:path';
import { scriptsOf } from './detect';
import { textOf } from './targets';

/** Given a command's words as they are written, quotes included, and the folder that it runs in. */
export type Edit = (words: string[], folder: string) => string[];

export interface Rewritten {
  command: string;
  /** Folders that must be on PATH, since a script's text is now run without its package manager. */
  bins: string[];
}

const QUOTED = String.raw`\\.|"(?:[^"\\]|\\.)*"|'[^']*'|\$\([^()]*\)|\x60[^\x60]*\x60`;
const WORD = new RegExp(String.raw`(?:${QUOTED}|\S)+`, 'gs');
const COMMAND = new RegExp(String.raw`(?:${QUOTED}|>&|[^&|;()\n])+`, 'gs');
const SCRIPT_CALL =
  /^((?:\w+=\S* +)*)(npm|pnpm|yarn|bun(?= +run))(?: +(?:-s|--silent))? +(?:run(?:-script)? +)?(\w[\w:.-]*)(?: +(?:-s|--silent))?( +--(?= |$))?( .*)?$/;
const DEEPEST = 5;

export const unquoted = (word: string) => word.replace(/^(["'])(.*)\1$/, '$2');

/** With `posts`, `edit` also sees each script's `post` hook, which it cannot change. */
export function rewrite(root: string, line: string, edit: Edit, { posts = false } = {}): Rewritten {
  const bins: string[] = [];

  function inLine(text: string, start: string, depth: number): string {
    let folder = start;
    return text.replace(COMMAND, (written) => {
      const all = [...(written.match(WORD) ?? [])];
      const redirection = all.findIndex((word) => /^\d?[<>]/.test(word));
      const words = redirection < 0 ? all : all.slice(0, redirection);
      if (words[0] === 'cd' && words[1]) folder = resolve(folder, unquoted(words[1]));
      const given = words.join(' ');
      const edited = (depth < DEEPEST && inScript(given, folder, depth)) || edit(words, folder).join(' ');
      if (edited === given) return written;
      return written.replace(/\S(?:.*\S)?/s, () => [edited, ...all.slice(words.length)].join(' '));
    });
  }

  function inScript(call: string, folder: string, depth: number): string | undefined {
    const [, variables, client, alias = '', dashes, args = ''] = SCRIPT_CALL.exec(call) ?? [];
    // Before `--`, options are npm's own, and may send it to other packages.
    if (!client || (client === 'npm' && args && !dashes)) return undefined;
    const scripts = scriptsOf(textOf(join(folder, 'package.json')));
    const name = alias === 't' ? 'test' : alias;
    if (typeof scripts[name] !== 'string') return undefined;
    const script = scripts[name].trim() + args;
    const edited = inLine(script, folder, depth + 1);
    const post = scripts[`post${name}`];
    if (posts && typeof post === 'string') inLine(post, folder, depth + 1);
    if (edited === script) return call;
    if (edited.startsWith(`${script} `))
      return `${call}${client === 'npm' && !dashes ? ' --' : ''}${edited.slice(script.length)}`;

    // A package manager can only append arguments. For any other edit, the edited script and its hooks are run directly.
    bins.push(join(folder, 'node_modules', '.bin'));
    const hook = (when: string) => (scripts[when + name] ? [`${client} run ${when}${name}`] : []);
    const steps = [...(variables ? [`export ${variables}`] : []), ...hook('pre'), edited, ...hook('post')];
    return `(${steps.join(' && ')})`;
  }

  return { command: inLine(line, root, 0), bins };
}
