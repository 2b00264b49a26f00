// Cuts a file into the parts that run only if something names them, and the rest.
import { proseOf } from '../../guards/doubts/text';
import { outlineOf } from '../../symbols/outline';

export interface Piece {
  /** Empty for code that runs whenever its file is loaded. */
  names: string[];
  text: string;
}

/** Imports and lists of exports, which pass names on and run nothing. */
const LISTS_NAMES =
  /^[ \t]*(?:import\s*[({][^)}]*|from \S+ import \([^)]*|(?:pub )?use [^;]*|(?:import|from|package|(?:pub )?mod) |export \{[^}]*|(?:const|let|var) [^=;]*= require\(|module\.exports = \{[\w\s,]*\})[^;\n]*;?/gm;
const KEYWORD = /^(?:import|export|from|use|pub|mod|const|let|var|require|as|module|exports)$/;
/** What the language calls without its name being written. */
const CALLED_UNNAMED = /^(?:default|init|TestMain)$/;

export const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_$]+/gu) ?? [];

/** Comments and docstrings name much that never runs. Their lines stay, empty. */
const withoutRemarks = (file: string, source: string) =>
  source.replace(proseOf(file), (prose, ...found: unknown[]) => {
    const at = found.find((one) => typeof one === 'number') ?? 0;
    const lead = source.slice(source.lastIndexOf('\n', at) + 1, at);
    const isRemark = prose.startsWith('"""') ? lead.trim() === '' : /^[/#]/.test(prose) && !/\S$/.test(lead);
    return isRemark ? prose.replace(/[^\n]+/g, '') : prose;
  });

/** Each name stands for where it comes from, as one word, and an alias for its original. */
function listed(list: string): Piece[] {
  const origin = list.replace(/\{[^}]*\}|(?<=\S) import .*|import\s*\(.*/s, '').replace(/\W/g, '');
  return [
    ...wordsOf(list).flatMap((name) => (KEYWORD.test(name) ? [] : { names: [name], text: `_${origin}` })),
    ...[...list.matchAll(/(\w+)(?: as |: )(\w+)/g)].map(([, text = '', alias = '']) => ({
      names: [alias],
      text,
    })),
  ];
}

/** The definitions around the `running` lines are known to run. A method may run once its type is named. */
export async function piecesOf(file: string, source: string, running: number[] = []) {
  const outline = await outlineOf(file, source);
  const lines = withoutRemarks(file, source).split('\n');
  const rest = [...lines];
  const pieces: Piece[] = [];
  for (const { name, local, firstLine, lastLine } of outline?.definitions ?? []) {
    const first = lines[firstLine - 1] ?? '';
    if (local || first.search(LISTS_NAMES) === 0 || /^module\.exports = \w/.test(first)) continue;
    const runs =
      running.some((line) => firstLine <= line && line <= lastLine) ||
      CALLED_UNNAMED.test(name) ||
      // A decorator may register it, as with a route or a fixture.
      /^@(?!dataclass)/.test(lines[firstLine - 2] ?? '');
    const text = lines.slice(firstLine - 1, lastLine).join('\n');
    // Rust's names start with their modules, which an import need not repeat.
    const [outer = ''] = (file.endsWith('.rs') ? name.replace(/^(?:[a-z_]\w*\.)+/, '') : name).split('.');
    pieces.push({
      names: runs ? [] : [outer],
      text: text.replace(/\s*\n/g, '\n'),
    });
    rest.fill('', firstLine - 1, lastLine);
  }
  const loose = rest.join('\n');
  const text = loose.replace(LISTS_NAMES, '').replace(/^\s*(?:#\[.*|impl\b.*|@Test)|\s+/gm, ' ');
  return {
    pieces: [
      ...pieces,
      ...(loose.match(LISTS_NAMES) ?? []).flatMap(listed),
      { names: [], text: text.replace(/ +/g, ' ').trim() },
    ],
    imports: outline?.imports.map(({ module }) => module) ?? [],
  };
}
