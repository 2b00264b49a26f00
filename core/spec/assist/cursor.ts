import { type Field, fieldAt } from '../field';
import { lineEnd, lineStart } from '../yaml/locate';
import { parseYaml } from '../yaml/parse';
import { type Node, type Span, type Spot, nodeAt, spotsAt, touches } from '../yaml/tree';

/** Stands in for what has not been typed yet, so that there is always a word at the cursor. */
const MARK = '\ue000';

/** What is being typed, found by mending the cursor's line until the file can be read there. */
export interface Cursor extends Spot {
  /** For a key, the mapping that it is in; otherwise the field that the value is for. */
  field: Field;
  /** The word that a completion replaces, and what there is of it before the cursor. */
  word: Span;
  typed: string;
  /** The scalar's content up to that word. */
  preceding: string;
  /** What the line still lacks before that word: a list item's dash, or a space. */
  lead: string;
  /** The mended text and its tree. */
  text: string;
  root: Node | undefined;
  /** Maps an offset of the mended text back to the file. */
  original(offset: number): number;
}

const WORD_CHARACTER = /[^\s,[\]{}"':<>=!#]/;
const LONGEST_LINE = 10_000;

/** `sound` is the text's tree, when it is known to have no YAML errors. */
export function cursorAt(text: string, offset: number, shape: Field, sound?: Node): Cursor | undefined {
  if (lineEnd(text, offset) - lineStart(text, offset) > LONGEST_LINE) return undefined;
  const cursor = (sound && inValue(text, offset, shape, sound)) ?? mendLine(text, offset, shape);
  if (cursor) return cursor;
  const rest = withoutBrokenFields(text, offset);
  return rest === text ? undefined : mendLine(rest, offset, shape);
}

/** A cursor in an unquoted value on one line, the usual case, needs no mending. */
function inValue(text: string, offset: number, shape: Field, root: Node): Cursor | undefined {
  const [spot] = spotsAt(root, offset);
  const field = spot && !spot.isKey ? fieldAt(shape, spot.path) : undefined;
  if (!spot || !field || field.fields || field.item) return undefined;
  const { style, start, text: content } = spot.scalar;
  if (style !== 'plain' || content === '' || !text.startsWith(content, start)) return undefined;
  const word = wordAt(text, offset);
  const [preceding, typed] = [text.slice(start, word.start), text.slice(word.start, offset)];
  return { ...spot, field, word, typed, preceding, lead: '', text, root, original: (at) => at };
}

function wordAt(text: string, offset: number): Span {
  const word = { start: offset, end: offset };
  while (WORD_CHARACTER.test(text.charAt(word.start - 1))) word.start--;
  while (WORD_CHARACTER.test(text.charAt(word.end))) word.end++;
  return word;
}

/** Blanks the other top-level fields that do not parse, since a syntax error can swallow what follows it. */
function withoutBrokenFields(text: string, offset: number): string {
  return text.replace(/^\w.*(?:[\r\n]+(?![\w\r\n]).*)*/gm, (field, start: number) => {
    const isKept =
      touches({ start, end: start + field.length }, offset) || parseYaml(field).flaws.length === 0;
    return isKept ? field : field.replace(/./g, ' ');
  });
}

function mendLine(text: string, offset: number, shape: Field): Cursor | undefined {
  const [from, to] = [lineStart(text, offset), lineEnd(text, offset)];
  const word = wordAt(text, offset);
  if (/^ *-$/.test(text.slice(from, offset))) word.start = offset;

  const [before, typed] = [text.slice(from, word.start), text.slice(word.start, offset)];
  const rest = text.slice(offset, to).replace(/(?:^|\s)#.*/, '');
  const end = offset + rest.length;
  for (const [lead, tail] of mendings(before, rest, closersOf(text.slice(from, end)))) {
    const mended = `${text.slice(0, word.start)}${lead}${typed}${MARK}${rest}${tail} ${text.slice(end)}`;
    const { root } = parseYaml(mended);
    const mark = offset + lead.length;
    const original = (at: number) => {
      const inLine = at - lead.length - MARK.length;
      if (at <= word.start) return at;
      return inLine <= end ? inLine : Math.max(end, at - (mended.length - text.length));
    };
    for (const spot of spotsAt(root, mark)) {
      const field = fieldAt(shape, spot.isKey ? spot.path.slice(0, -1) : spot.path);
      if (!field || !spot.scalar.text.includes(MARK)) continue;
      const preceding = spot.scalar.text.slice(0, Math.max(0, spot.scalar.text.indexOf(MARK) - typed.length));
      const cursor = { ...spot, field, word, typed, preceding, lead, text: mended, root, original };
      if (fits(cursor, tail === ':', before + lead)) return cursor;
    }
  }
  return undefined;
}

/** Ways to finish the line, the likeliest first: what goes before the word, and what at the line's end. */
function mendings(before: string, rest: string, closers: string): [lead: string, tail: string][] {
  const mayBeKey = !rest.includes(':') && /^ *(?:- *)?$/.test(before);
  const leads = /^ *$/.test(before) ? ['', '- '] : /^ *(?:-|(?:- +)?[\w-]+:)$/.test(before) ? [' '] : [''];
  return leads.flatMap((lead) =>
    (mayBeKey ? [':', closers] : [closers]).map((tail): [string, string] => [lead, tail]),
  );
}

/** What would close the quotes and brackets that a line leaves open. */
function closersOf(line: string): string {
  const open: string[] = [];
  for (const [token] of line.matchAll(/(?<=^|[\s[{,:])(?:"[^"]*"?|'[^']*'?)|[[\]{}]/g)) {
    if (token === '[' || token === '{') open.unshift(token === '[' ? ']' : '}');
    else if (token === ']' || token === '}') open.shift();
    else if (token.length === 1 || !token.endsWith(token.charAt(0))) open.unshift(token.charAt(0));
  }
  return open.join('');
}

/** Whether the mended word is in the field that its indentation implies. Error recovery may put it elsewhere. */
function fits(
  { isKey, field, path, scalar, root, text }: Cursor,
  expectsKey: boolean,
  before: string,
): boolean {
  const parent = nodeAt(root, path.slice(0, -1));
  const isFlow = parent?.type !== 'scalar' && parent?.flow === true;
  const column = ({ start }: Span) => start - lineStart(text, start);
  if (isKey) {
    const isAligned = parent !== undefined && column(parent) === column(scalar);
    return (field.type === 'mapping' || field.type === 'record') && (isFlow || isAligned);
  }
  if (expectsKey || field.type === 'mapping' || field.type === 'record') return false;
  if (field.type === 'list') return before.includes(':');
  return parent?.type !== 'list' || isFlow || before.includes('-');
}
