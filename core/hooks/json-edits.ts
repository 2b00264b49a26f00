// Adds to and removes from JSON with comments, leaving every other byte. `modify` of jsonc-parser will not do: it
// formats the neighbouring lines anew, and drops the comments beside what it removes.
import { createScanner, type Node } from 'jsonc-parser';

const endOf = ({ offset, length }: Node) => offset + length;

function spliced(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Where the comma is that comes next, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

/** Adds an item at the end of an array, or with a key, a property at the end of an object. */
export function appended(text: string, parent: Node, value: unknown, key?: string): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineStart = (text.includes('\r\n') ? '\r\n' : '\n') + indentAt(text, parent.offset);
  const json = (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, step);
  const last = parent.children?.at(-1);
  const hasFinalComma = last !== undefined && commaAfter(text, last) !== undefined;
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const lines = `\n${json}${hasFinalComma ? ',' : ''}`.replaceAll('\n', lineStart + step);
  const closesOnItsLine = last !== undefined || text.slice(at, close).includes('\n');
  const added = spliced(text, at, at, closesOnItsLine ? lines : lines + lineStart);
  return last && !hasFinalComma ? spliced(added, endOf(last), endOf(last), ',') : added;
}

/** Removes an item of an array or a property of an object, with its comma. */
export function without(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const ownComma = commaAfter(text, node);
  const before = text.slice(0, node.offset).trimEnd();
  const rest = (ownComma === undefined ? text : spliced(text, ownComma, ownComma + 1)).slice(endOf(node));
  // What follows on the line must not slide into a comment that ends the line before.
  const mayJoin = /^[ \t]*[\r\n]/.test(rest) || !before.slice(before.lastIndexOf('\n') + 1).includes('//');
  const isEmptied = siblings.length === 1 && /[[{]$/.test(before) && /^\s*[\]}]/.test(rest);
  const removed =
    (mayJoin ? before : text.slice(0, node.offset)) + (isEmptied && mayJoin ? rest.trimStart() : rest);
  const spareComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return spareComma === undefined ? removed : spliced(removed, spareComma, spareComma + 1);
}
