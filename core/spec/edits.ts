import { type Edit, type Fix, type Reference, type SpecFile, treeOf } from './file';
import { code } from './wording';
import { lineEnd, lineStart, locator } from './yaml/locate';
import { asYaml } from './yaml/plain';
import { type Mapping, type Node, type Scalar, type Span, entryAt, nodeAt } from './yaml/tree';

// Edits touch as little text as they can, so that comments, quoting and line endings stay as they are.

export function replacement({ start, end }: Span, text: string): Fix {
  return { title: `Change to ${code(text)}`, edits: [{ start, end, text }] };
}

export function fixOf(title: string, edit: Edit | undefined): Fix | undefined {
  return edit && { title, edits: [edit] };
}

const insertion = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });
export const lineEnding = (text: string) => /\r\n?|\n/.exec(text)?.[0] ?? '\n';
const indentAt = (text: string, offset: number) => ' '.repeat(offset - lineStart(text, offset));

/** The end of the last line that holds any of a node. */
function endOfLastLine(text: string, node: Node): number {
  const last = node.alias || node.type === 'scalar' || node.flow ? undefined : lastChild(node);
  if (last) return endOfLastLine(text, last);
  const { start, end } = node.alias ?? node;
  return lineEnd(text, start + text.slice(start, end).trimEnd().length);
}

function lastChild(node: Exclude<Node, Scalar>): Node | undefined {
  return node.type === 'list'
    ? node.items.at(-1)
    : [...node.entries.values()].findLast((entry) => !entry.merged)?.value;
}

/** Adds a top-level field: on the line after the field `after`, or else at the end. */
function addField(text: string, root: Mapping, key: string, value: string | string[], after: string): Edit {
  if (root.flow) return insertion(root.start + 1, `${JSON.stringify(key)}: ${JSON.stringify(value)}, `);
  const newline = lineEnding(text) + indentAt(text, root.start);
  const written = Array.isArray(value)
    ? value.map((item) => `${newline}  - ${asYaml(item)}`).join('')
    : ` ${value}`;
  const anchor = root.entries.get(after);
  return insertion(
    endOfLastLine(text, anchor && !anchor.merged ? anchor.value : root),
    `${newline}${key}:${written}`,
  );
}

export function setField(file: SpecFile, key: string, value: string, after: string): Edit | undefined {
  const root = treeOf(file);
  if (root?.type !== 'mapping') return undefined;
  const entry = root.entries.get(key);
  if (!entry || entry.merged) return addField(file.text, root, key, value, after);
  const { start, end } = entry.value.alias ?? entry.value;
  return { start, end, text: value };
}

/** A top-level field of a block mapping that is written there, and not merged in. */
function ownEntry(root: Node | undefined, key: string) {
  const entry = root?.type === 'mapping' && !root.flow ? root.entries.get(key) : undefined;
  return entry?.merged ? undefined : entry;
}

/** Replaces all that follows a top-level key, whatever its shape. */
export function replaceValue(
  text: string,
  root: Node | undefined,
  key: string,
  value: string,
): Edit | undefined {
  const entry = ownEntry(root, key);
  if (!entry) return undefined;
  const { start, end } = entry.value.alias ?? entry.value;
  const afterColon = text.indexOf(':', entry.key.end) + 1;
  return {
    start: afterColon,
    end: start === end ? afterColon : start + text.slice(start, end).trimEnd().length,
    text: ` ${value}`,
  };
}

export function removal(text: string, root: Node | undefined, key: string): Fix | undefined {
  const entry = ownEntry(root, key);
  if (!entry) return undefined;
  const { value } = entry;
  const end = value.start === value.end ? lineEnd(text, entry.key.end) : endOfLastLine(text, value);
  const next = end + (/^\r?\n?/.exec(text.slice(end, end + 2))?.[0].length ?? 0);
  return fixOf(`Remove ${code(key)}`, { start: lineStart(text, entry.key.start), end: next, text: '' });
}

/** Appends to a top-level list, which is made if it is absent or left empty. A list that an alias shares is left alone. */
export function addToList(
  text: string,
  root: Node | undefined,
  key: string,
  items: string[],
  after: string,
): Edit | undefined {
  if (root?.type !== 'mapping') return undefined;
  const entry = root.entries.get(key);
  if (!entry) return addField(text, root, key, items, after);
  const list = entry.value;
  if (list.start === list.end && !root.flow) {
    const newline = lineEnding(text) + indentAt(text, root.start);
    return insertion(
      lineEnd(text, entry.key.end),
      items.map((item) => `${newline}  - ${asYaml(item)}`).join(''),
    );
  }
  if (list.type !== 'list' || list.alias) return undefined;
  if (list.flow) {
    const last = list.items.at(-1);
    const written = items.map(asYaml).join(', ');
    return last ? insertion((last.alias ?? last).end, `, ${written}`) : insertion(list.start + 1, written);
  }
  const newline = lineEnding(text) + indentAt(text, list.start);
  return insertion(endOfLastLine(text, list), items.map((item) => `${newline}- ${asYaml(item)}`).join(''));
}

export function addGuard(text: string, root: Node | undefined, id: string): Edit | undefined {
  const after = nodeAt(root, ['stage']) ? 'stage' : 'name';
  return addToList(text, root, 'guards', [id], after);
}

export function scalarOf(
  file: SpecFile,
  { path, isKey }: Pick<Reference, 'path' | 'isKey'>,
): Scalar | undefined {
  const node = isKey ? entryAt(treeOf(file), path)?.key : nodeAt(treeOf(file), path);
  return node?.type === 'scalar' ? node : undefined;
}

/** Where a part of a scalar's content is written: by default all of it, without its quotes. */
export function contentSpan(file: SpecFile, scalar: Scalar, start = 0, end = scalar.text.length): Span {
  return locator(file.text, scalar)({ start, end });
}

/** Changes the start of a scalar's content, up to `length`, quoting the whole if it would no longer be text. */
export function rewrite(file: SpecFile, scalar: Scalar, length: number, text: string): Edit {
  const whole = text + scalar.text.slice(length);
  const needsQuotes = scalar.style === 'plain' ? asYaml(whole) !== whole : /["'\\]/.test(text);
  if (needsQuotes) return { start: scalar.start, end: scalar.end, text: JSON.stringify(whole) };
  return { ...contentSpan(file, scalar, 0, length), text };
}
