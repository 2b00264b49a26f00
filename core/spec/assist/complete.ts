import { lineEnding } from '../edits';
import type { Field } from '../field';
import { type SpecFile, isReadable, treeOf } from '../file';
import type { SpecFolder } from '../folder';
import type { Kind } from '../layout';
import { shapeOf } from '../schemas';
import { DEFAULT_GATES } from '../defaults';
import { referenceId } from '../reference';
import { lineEnd, lineStart } from '../yaml/locate';
import { asYaml } from '../yaml/plain';
import { type Node, type Span, nodeAt } from '../yaml/tree';
import { completeCondition } from './complete-condition';
import { type Cursor, cursorAt } from './cursor';
import { explainField, explainSpec } from './explain';
import { wholeSpec } from './snippets';
import { type Suggestion, type Suggestions, shortlist } from './suggestion';

/** What could be typed at an offset, best first, and the word that it would replace. */
export function completeAt(
  file: SpecFile,
  offset: number,
  folder: SpecFolder,
): (Suggestions & { word: Span }) | undefined {
  const cursor = cursorAt(file.text, offset, shapeOf(file.kind), isReadable(file) ? treeOf(file) : undefined);
  if (!cursor) return undefined;
  const isCondition = file.kind === 'gate' && cursor.path[0] === 'when' && !cursor.isKey;
  const complete = cursor.isKey ? completeKey : completeValue;
  const found = isCondition ? completeCondition(cursor, folder) : complete(cursor, folder, file);
  const { lead, word } = cursor;
  const items = found.items.map((item) =>
    lead ? { ...item, text: lead + (item.text ?? item.label) } : item,
  );
  return {
    items: [...keysAtOtherLevel(file, offset, word, folder), ...items],
    isPartial: found.isPartial,
    word,
  };
}

/** Keys that belong at another indentation than the cursor's, since after Enter an editor keeps the last line's. */
function keysAtOtherLevel(file: SpecFile, offset: number, word: Span, folder: SpecFolder): Suggestion[] {
  const start = lineStart(file.text, offset);
  const column = word.start - start;
  const wanted =
    file.text.slice(start, word.start).trim() === '' ? nextKeyColumn(file.text, start, column) : column;
  if (wanted === column) return [];
  const text = file.text.slice(0, start) + ' '.repeat(wanted) + file.text.slice(word.start);
  const cursor = cursorAt(text, offset + wanted - column, shapeOf(file.kind));
  if (!cursor?.isKey || cursor.lead !== '') return [];
  // A `lead` keeps each insertion on one line. The editor would indent a second line by the old column.
  return completeKey({ ...cursor, lead: ' ' }, folder, { ...file, text }).items.map((item) =>
    wanted > column
      ? { ...item, text: ' '.repeat(wanted - column) + (item.text ?? item.label) }
      : { ...item, also: { start: start + wanted, end: word.start, text: '' } },
  );
}

/** The column at which the next key most likely starts, going by the line above. */
function nextKeyColumn(text: string, start: number, column: number): number {
  const above = text
    .slice(0, start)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/(?<!\S)#.*/, '').trimEnd())
    .filter(Boolean);
  const last = above.at(-1) ?? '';
  if (last.search(/\S/) !== column) return column;
  const item = /^ *- +(?=[\w-]+:(?: |$))/.exec(last);
  if (item) return item[0].length;
  if (last.endsWith(':')) return column + 2;
  const holder = /^ *- /.test(last)
    ? above.findLast((line) => line.endsWith(':') && line.search(/\S/) <= column)
    : last;
  return holder === undefined ? column : holder.search(/[^\s-]|$/);
}

function completeKey(cursor: Cursor, folder: SpecFolder, file: SpecFile): Suggestions {
  const mapping = nodeAt(cursor.root, cursor.path.slice(0, -1));
  const entries = mapping?.type === 'mapping' ? mapping.entries : undefined;
  const present = new Set([...(entries ?? [])].flatMap(([name, { merged }]) => (merged ? [] : name)));
  const { word, field: holder } = cursor;
  const isBare = !/^["']?\s*:/.test(file.text.slice(word.end, lineEnd(file.text, word.end)));
  if (holder.key) {
    const found = references(cursor, holder.key, folder, present);
    return {
      ...found,
      items: found.items.map((item) => ({ ...item, text: `${item.text}${isBare ? ':' : ''}` })),
    };
  }
  // Editors disagree on how to indent the later lines of an insertion, except where there is no indentation.
  const isAtMargin = word.start === lineStart(file.text, word.start) && cursor.lead === '';
  const opening = ({ type }: Field) => {
    if (!isAtMargin || (type !== 'list' && type !== 'mapping' && type !== 'record')) return ': ';
    return `:${lineEnding(file.text)}  ${type === 'list' ? '- ' : ''}`;
  };
  const keys = [...(holder.fields ?? [])]
    .filter(([name]) => !present.has(name))
    .sort(([, a], [, b]) => Number(b.required) - Number(a.required))
    .map(([name, field]): Suggestion => ({
      label: name,
      type: 'field',
      text: isBare ? name + opening(field) : name,
      detail: field.required ? 'required' : undefined,
      explain: () => explainField(name, field),
      continues: isBare,
    }));
  const isEmptyFile = cursor.path.length === 1 && present.size === 1 && isBare;
  return { items: [...(isEmptyFile ? wholeSpec(file.kind, file.id) : []), ...keys] };
}

function completeValue(cursor: Cursor, folder: SpecFolder, file: SpecFile): Suggestions {
  // After a version's colon, or further on in free text.
  if (cursor.preceding !== '') return { items: [] };
  if (cursor.path.join() === 'id' && file.kind !== 'settings') {
    return {
      items: [{ label: file.id, type: 'value', text: written(cursor, file.id), detail: "the file's name" }],
    };
  }
  const isWholeList = cursor.field.type === 'list';
  const field = (isWholeList && cursor.field.item) || cursor.field;
  const present = new Set(textsOf(nodeAt(cursor.root, cursor.path.slice(0, -1))).map(referenceId));
  present.delete(referenceId(cursor.scalar.text));
  const found = field.refers ? references(cursor, field, folder, present) : listedValues(field, present);
  if (!isWholeList) return found;
  return { ...found, items: found.items.map((item) => ({ ...item, text: `[${item.text ?? item.label}]` })) };
}

function listedValues({ values, examples, meanings }: Field, present: Set<string>): Suggestions {
  const labels = (values ?? examples ?? []).filter((value) => !present.has(value));
  return { items: labels.map((label) => ({ label, type: 'value', explain: () => meanings?.[label] })) };
}

function references(
  cursor: Cursor,
  { refers: kind }: Field,
  folder: SpecFolder,
  present: Set<string>,
): Suggestions {
  if (!kind) return { items: [] };
  const specIds = (of: Kind) => (cursor.path[0] === 'gates_off' ? DEFAULT_GATES : folder.ids(of));
  const ids = kind === 'settings-cog' ? textsOf(nodeAt(cursor.root, ['cogs']), 'id') : specIds(kind);
  const { names, isPartial } = shortlist(ids, cursor.typed);
  const items = names
    .filter((id) => !present.has(id))
    .map((id): Suggestion => {
      const spec = kind === 'settings-cog' ? undefined : folder.find(kind, id);
      const detail = spec?.builtIn && 'built in';
      const explain = spec && (() => explainSpec(spec));
      return { label: id, type: 'reference', text: written(cursor, id), detail, explain };
    });
  return { items, isPartial };
}

const written = ({ scalar }: Cursor, text: string) => (scalar.style === 'plain' ? asYaml(text) : text);

function textsOf(list: Node | undefined, ...path: string[]): string[] {
  const values = list?.type === 'list' ? list.items.map((item) => nodeAt(item, path)?.data) : [];
  return values.filter((value) => typeof value === 'string');
}
