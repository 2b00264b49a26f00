// Edits the commands of a shell line word by word, and those of the package scripts that it starts.
import { join, resolve } from 'node:path';
import { binsOf } from '../process/on-path';
import { commandsIn, withoutComments } from '../process/shell-text';
import { scriptsOf } from './detect';
import { textOf } from './targets';

export interface Position {
  folder: string;
  /** What joins it to the command before, such as `&&` or `|`. A script's first command has that of its call. */
  joiner: string;
  /** The package script that it is part of. */
  script?: string;
}

/** Given a command's words as they are written, quotes included. */
export type Edit = (words: string[], position: Position) => string[];

export interface Rewritten {
  command: string;
  /** Folders that must be on PATH, since a script's text is now run without its package manager. */
  bins: string[];
}

const SCRIPT_CALL =
  /^((?:\w+=\S* +)*)(npm|pnpm|yarn|bun(?= +run))(?: +(?:-s|--silent))? +(?:run(?:-script)? +)?(\w[\w:.-]*)(?: +(?:-s|--silent))?( +--(?= |$))?( .*)?$/;
const SCRIPTS_CALL = /^(?:run-[sp]|npm-run-all)(?: +(?:-[sp]|--silent))*((?: +\w[\w:.*-]*)+)$/;
const DEEPEST = 5;

export const unquoted = (word: string) => word.replace(/^(["'])(.*)\1$/, '$2');

/** With `everyScript`, `edit` also gets the `pre` and `post` hooks of scripts, and the scripts that npm-run-all starts. */
export function rewrite(root: string, line: string, edit: Edit, { everyScript = false } = {}): Rewritten {
  const bins: string[] = [];

  function inLine(text: string, start: Position, depth: number): string {
    let { folder } = start;
    let [result, copied] = ['', 0];
    for (const [at, command] of commandsIn(text, { keepSubstitutions: true }).entries()) {
      const { words, redirections } = command;
      const joiner =
        at === 0 || start.joiner.startsWith('|')
          ? start.joiner
          : command.joiner.replace(/[()]/g, '').trim() || ';';
      if (words[0] === 'cd' && words[1]) folder = resolve(folder, unquoted(words[1]));
      const given = words.join(' ');
      const here = { ...start, folder, joiner };
      const scripted =
        depth < DEEPEST && (inScript(given, here, depth) || (everyScript && inScripts(given, here, depth)));
      const edited = scripted || edit(words, here).join(' ');
      if (edited === given) continue;
      const tail = redirections.map(({ operator, word }) => ` ${operator}${word}`).join('');
      result += text.slice(copied, command.start) + edited + tail;
      copied = command.end;
    }
    return result + text.slice(copied);
  }

  function inScript(call: string, here: Position, depth: number): string | undefined {
    const [, variables, client, alias = '', dashes, args = ''] = SCRIPT_CALL.exec(call) ?? [];
    // Before `--`, options are npm's own, and may send it to other packages.
    if (!client || (client === 'npm' && args && !dashes)) return undefined;
    const scripts = scriptsOf(textOf(join(here.folder, 'package.json')));
    const name = alias === 't' ? 'test' : alias;
    if (typeof scripts[name] !== 'string') return undefined;
    const script = scripts[name].trim() + args;
    const hook = (when: string) => (scripts[when + name] ? [`${client} run ${when}${name}`] : []);
    const written = [...hook('pre'), script, ...hook('post')];
    const edited = written.map((text) =>
      everyScript || text === script ? inLine(text, { ...here, script: name }, depth + 1) : text,
    );
    const changed = edited.filter((text, at) => text !== written[at]);
    if (changed.length === 0) return call;
    if (changed.length === 1 && changed[0]?.startsWith(`${script} `))
      return `${call}${client === 'npm' && !dashes ? ' --' : ''}${changed[0].slice(script.length)}`;

    // A package manager can only append arguments. For any other edit, the edited script and its hooks are run directly.
    bins.push(...binsOf(here.folder));
    return `(${[...(variables ? [`export ${variables}`] : []), ...edited.map(withoutComments)].join(' && ')})`;
  }

  function inScripts(call: string, here: Position, depth: number): string | undefined {
    const names = Object.keys(scriptsOf(textOf(join(here.folder, 'package.json'))));
    const patterns = SCRIPTS_CALL.exec(call.replace(/["']/g, ''))?.[1]?.trim().split(/ +/);
    const calls = patterns?.flatMap((pattern) => {
      const matcher = new RegExp(
        `^${pattern.replace(/\*\*?/g, (stars) => (stars === '*' ? '[^:]*' : '.*'))}$`,
      );
      return names.filter((name) => matcher.test(name)).map((name) => `npm run ${name}`);
    });
    const written = calls?.join(' && ');
    const edited = written && inLine(written, here, depth + 1);
    return edited && (edited === written ? call : `(${edited})`);
  }

  return { command: inLine(line, { folder: root, joiner: '' }, 0), bins };
}
