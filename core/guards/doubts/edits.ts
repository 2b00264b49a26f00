import { diffArrays } from 'diff';
import type { Change, FileInChange } from '../../change/change';
import { isCode } from '../../change/role';
import { once } from '../../remember';
import { languageOf } from '../../symbols/languages';
import { sharedEnds } from '../../text';
import { withoutExamples } from '../integrity/doc-tests';
import type { Code } from './code';
import { headersAround, splitInlineTests } from './text';
import { valuesIn } from './values';

/** One side of a changed file. */
export interface Version {
  whole: string;
  /** The same without a source file's inline tests. The other fields are about this text. */
  text: string;
  /** The lines that the other side lacks, by number. Indentation does not count. */
  lines: Map<number, string>;
  /** The lines after which the other side has some of its own. */
  gaps: Set<number>;
  /** Its own lines, and those that open the blocks around them and around its gaps. */
  scope: () => string[];
  /** Every node of the definitions that the change touches. Empty until the file is parsed. */
  code: Code[];
  /** Those nodes that start on one of its own lines. */
  changed: Code[];
  /** Its functions among `code`, by name. */
  functions: Map<string, Code[]>;
  /** Without the examples in its documentation, whose samples are often the tests' own. */
  known: () => string;
  words: () => Set<string>;
  /** Its numbers and strings. */
  values: () => Set<string>;
}

export interface Edit {
  path: string;
  file: FileInChange;
  before: Version;
  after: Version;
  /** Whether the change wrote this, rather than moved it or laid it out anew. */
  isNew(this: void, code: Pick<Code, 'text' | 'line' | 'lastLine'>): boolean;
}

const LARGE_BYTES = 2 ** 20;
const LONGEST_DIFF_BY_HAND = 2 ** 16;
/** Past this many changed lines, a file counts as written anew. */
const MOST_EDITS = 2000;
/** Shorter code turns up by chance among what was removed. */
const SHORTEST_MOVED = 6;

/** A large file that is new, or much of which has changed, takes minutes to read, and is as a rule a bundle or data. */
const isTooLarge = ({ before, after, huge, diff }: FileInChange) =>
  huge || (Math.max(before?.size ?? 0, after?.size ?? 0) > LARGE_BYTES && diff.length > LONGEST_DIFF_BY_HAND);

const unreadFiles = ({ files }: Change) =>
  files.filter((file) => (file.role === 'source' || file.role === 'test') && file.after && isTooLarge(file));
/** The code that no rule can be held against. */
export const unreadIn = (change: Change) =>
  unreadFiles(change).flatMap(({ path }) => (languageOf(path) ? path : []));
/** Unread code that has grown tenfold, as a bundle seldom does. Padding must not hide an edit. */
export const paddedIn = (change: Change) =>
  unreadFiles(change).flatMap(({ path, before, after }) =>
    languageOf(path) && before && after && after.size > 10 * before.size ? path : [],
  );
/** The other edited files that are not read. */
export const unreadDataIn = (change: Change) =>
  unreadFiles(change).flatMap(({ path, before }) => (before && !isCode(path) ? path : []));
const squeezed = (text: string) => text.replace(/[\s;]+/g, '').replace(/['`]/g, '"');
export const changedText = ({ lines }: Version) => [...lines.values()].join('\n');

/** Every word of the old code is still there, as it is in a new file. */
export function onlyAdds({ before, after }: Edit): boolean {
  const written = new Set(changedText(after).match(/\w+/g));
  return (changedText(before).match(/\w+/g) ?? []).every((word) => written.has(word));
}

export function touches(lines: Pick<Set<number>, 'has'>, line: number, lastLine: number): boolean {
  for (let at = line; at <= lastLine; at++) if (lines.has(at)) return true;
  return false;
}

function versionOf({ path, role }: FileInChange, whole: string): Version {
  const text = role === 'source' ? splitInlineTests(path, whole).source : whole;
  const [lines, gaps] = [new Map<number, string>(), new Set<number>()];
  const known = once(() => (role === 'source' ? withoutExamples(path, text) : text));
  return {
    whole,
    text,
    lines,
    gaps,
    scope: once(() => headersAround(text.split('\n'), new Set([...lines.keys(), ...gaps]))),
    code: [],
    changed: [],
    functions: new Map(),
    known,
    values: once(() => new Set([known(), known().replace(/["'`]/g, ' ')].flatMap(valuesIn))),
    words: once(() => new Set(known().match(/[\w$]+/g))),
  };
}

/** Notes in each side the lines that differ. */
function compare(old: Version, now: Version): void {
  const [oldLines, nowLines] = [old.text.split('\n'), now.text.split('\n')];
  const [head, tail] = sharedEnds(oldLines, nowLines);
  const middleOf = (lines: string[]) => lines.slice(head, lines.length - tail).map((line) => line.trim());
  const parts = diffArrays(middleOf(oldLines), middleOf(nowLines), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, value: middleOf(oldLines) },
    { removed: false, added: true, value: middleOf(nowLines) },
  ];
  const before = { version: old, at: head };
  const after = { version: now, at: head };
  for (const { added, removed, value } of parts) {
    const [own, other] = added ? [after, before] : [before, after];
    if (added || removed) {
      other.version.gaps.add(other.at);
      for (const [offset, line] of value.entries())
        if (line) own.version.lines.set(own.at + offset + 1, line);
    } else other.at += value.length;
    own.at += value.length;
  }
}

/** All that a source file lost, by the file and by each of the lost lines. */
function removals(edits: Edit[]): Map<Edit | string, string> {
  const found = new Map<Edit | string, string>();
  for (const edit of edits.filter(({ file }) => file.role === 'source')) {
    const lines = [...edit.before.lines.values()].map(squeezed);
    const removed = lines.join('');
    for (const key of [edit, ...lines]) found.set(key, removed);
  }
  return found;
}

/** The change's text files that git would see, line by line. */
export async function editsOf(change: Change): Promise<Edit[]> {
  const edits: Edit[] = [];
  const removed = once(() => removals(edits));
  for (const file of change.files) {
    if (file.ignored || file.binary || file.role === 'output' || isTooLarge(file)) continue;
    const before = versionOf(file, await change.text(file.before));
    const after = versionOf(file, await change.text(file.after));
    compare(before, after);
    const isNew: Edit['isNew'] = ({ text, line, lastLine }) => {
      if (!touches(after.lines, line, lastLine)) return false;
      const firstLine = squeezed(after.lines.get(line) ?? '');
      const code = [squeezed(text), firstLine].find(({ length }) => length >= SHORTEST_MOVED);
      return code === undefined || ![edit, firstLine].some((key) => removed().get(key)?.includes(code));
    };
    const edit: Edit = { path: file.path, file, before, after, isNew };
    edits.push(edit);
  }
  return edits;
}
