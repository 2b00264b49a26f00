import { diffArrays } from 'diff';
import type { Change, FileInChange } from '../../change/change';
import { languageOf } from '../../symbols/languages';
import { parserFor } from '../../symbols/parser';
import { groupBy } from '../integrity/pairing';
import { type Code, ancestors, codeOf, everything, isFunction, nameOf, parametersOf, part } from './code';
import { endOfBlock } from './indentation';
import { Reparser } from './reparse';

/** One side of a changed file. */
export interface Version {
  text: string;
  /** The lines that the other side lacks, by number. Indentation does not count. */
  lines: Map<number, string>;
  /** Every node of the definitions that the change touches. Empty for a language with no grammar here. */
  code: Code[];
  /** Those nodes that start on one of its own lines. */
  changed: Code[];
  /** Its functions among `code`, by name. */
  functions: Map<string, Code[]>;
  words: () => Set<string>;
}

export interface Edit {
  path: string;
  file: FileInChange;
  before: Version;
  after: Version;
  /** Whether the change wrote this, rather than moved it or laid it out anew. */
  isNew(this: void, code: Pick<Code, 'text' | 'line' | 'lastLine'>): boolean;
}

type Matters = Parameters<typeof codeOf>[2];

const DEFINITION =
  /^\s*(?:(?:export|default|async|pub(?:\(\w+\))?|const|unsafe) )*(?:def|func|fn|function|class|impl|mod|public|private|protected|static|void)\b.*[{:]$/;
const COMMENT = /^[ \t]*(?:\/\/[/!]? .*|\/\*\*?\s[^]*?\*\/$)/gm;
const MOST_BYTES = 2 ** 20;
/** Past this many changed lines, a file counts as written anew. */
const MOST_EDITS = 2000;
/** Shorter code turns up by chance among what was removed. */
const SHORTEST_MOVED = 6;

export const isTooLarge = ({ before, after }: FileInChange) =>
  Math.max(before?.size ?? 0, after?.size ?? 0) > MOST_BYTES;
const squeezed = (text: string) => text.replace(/[\s;]+/g, '').replace(/['`]/g, '"');
export const changedText = ({ lines }: Version) => [...lines.values()].join('\n');

function touches({ lines }: { lines: Pick<Set<number>, 'has'> }, line: number, lastLine: number): boolean {
  for (let at = line; at <= lastLine; at++) if (lines.has(at)) return true;
  return false;
}

/** Both sides, and for each the lines that border on a change. */
function compare(oldText: string, newText: string) {
  const sideOf = (text: string) => {
    const all = text.split('\n').map((line) => line.trim());
    let words: Set<string> | undefined;
    const version: Version = {
      text,
      lines: new Map(),
      code: [],
      changed: [],
      functions: new Map(),
      words: () => (words ??= new Set(text.match(/[\w$]+/g))),
    };
    return { version, all, near: new Set<number>(), at: 0 };
  };
  const [before, after] = [sideOf(oldText), sideOf(newText)];
  const parts = diffArrays(before.all, after.all, { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, value: before.all },
    { removed: false, added: true, value: after.all },
  ];
  for (const { added, removed, value } of parts) {
    const [own, other] = added ? [after, before] : [before, after];
    if (added || removed) {
      other.near.add(other.at);
      for (const [offset, line] of value.entries())
        if (line) own.version.lines.set(own.at + offset + 1, line);
    } else other.at += value.length;
    own.at += value.length;
  }
  return [before, after] as const;
}

/** The text with blank lines for comments and for the bodies of definitions that do not matter. Most of a large file goes unparsed. */
function hollowed(text: string, matters: Matters): string {
  const lines = text.replace(COMMENT, (comment) => comment.replace(/.+/g, '')).split('\n');
  for (let at = 0; at < lines.length; at++) {
    const header = lines[at] ?? '';
    if (!DEFINITION.test(header)) continue;
    const end = endOfBlock(lines, at);
    if (end === at + 1 || matters(at + 1, end + 1)) continue;
    lines.fill('', at + 1, end);
    if (header.endsWith(':')) lines[at] = `${header} pass`;
    at = end - 1;
  }
  return lines.join('\n');
}

async function parse(path: string, sides: ReturnType<typeof compare>): Promise<void> {
  const grammar = languageOf(path)?.grammar;
  if (!grammar) return;
  const parser = new Reparser(await parserFor(grammar));
  try {
    for (const { version, near } of sides) {
      const matters: Matters = (line, lastLine) =>
        touches(version, line, lastLine) || touches({ lines: near }, line, lastLine);
      let text = hollowed(version.text, matters);
      let tree = parser.parse(text);
      // Indentation can mislead, as in a string of several lines.
      if (tree?.rootNode.hasError) tree = parser.parse((text = version.text));
      version.code = tree ? everything(codeOf(tree, text, matters)) : [];
      version.changed = version.code.filter(({ line }) => version.lines.has(line));
      version.functions = groupBy(version.code.filter(isFunction), nameOf);
    }
  } finally {
    parser.close();
  }
}

/** The same function before the change. */
export function earlier({ before }: Edit, fn: Code): Code | undefined {
  const ownerOf = (code: Code) =>
    ancestors(code)
      .map((around) => part(around, 'name', 'type')?.text)
      .join();
  const name = nameOf(fn);
  const namesakes = (name ? (before.functions.get(name) ?? []) : []).filter(
    (code) => ownerOf(code) === ownerOf(fn),
  );
  return namesakes.find((code) => parametersOf(code).join() === parametersOf(fn).join()) ?? namesakes[0];
}

/** The change's text files that git would see, line by line, and its source as syntax too. */
export async function editsOf(change: Change): Promise<Edit[]> {
  const edits: Edit[] = [];
  let removed = '';
  for (const file of change.files) {
    const { path, role, ignored, before, after } = file;
    if (ignored || role === 'output' || isTooLarge(file)) continue;
    const texts = await Promise.all([change.text(before), change.text(after)]);
    if (texts.some((text) => text.includes('\0'))) continue;
    const sides = compare(...texts);
    if (role === 'source' && after) await parse(path, sides);
    const [{ version: old }, { version: now }] = sides;
    if (role === 'source') removed += `${squeezed(changedText(old))}\n`;
    const isNew: Edit['isNew'] = ({ text, line, lastLine }) => {
      if (!touches(now, line, lastLine)) return false;
      const code = [text, now.lines.get(line) ?? '']
        .map(squeezed)
        .find(({ length }) => length >= SHORTEST_MOVED);
      return code === undefined || !removed.includes(code);
    };
    edits.push({ path, file, before: old, after: now, isNew });
  }
  return edits;
}
