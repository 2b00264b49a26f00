// The text of an agent's settings file, with and without our hooks.
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { Fault } from '../faults';
import type { Agent, JsonSettings } from '../agents/agent';
import { OWN_COMMAND } from '../agents/command';
import { parseJson } from '../json';
import { appended, without } from './json-edits';

const BYTE_ORDER_MARK = '\ufeff';

/** Throws a Fault that goes on from the file's name. */
function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Fault(`is not valid JSON (${printParseErrorCode(errors[0].error)} in line ${line})`);
  }
  if (tree?.type !== 'object') throw new Fault('does not hold a JSON object');
  return tree;
}

function isOurs(handler: Node): boolean {
  const command: unknown = findNodeAtLocation(handler, ['command'])?.value;
  return typeof command === 'string' && OWN_COMMAND.test(command);
}

/** An event lists handlers, or groups of them. */
function ownHandlers(list: Node | undefined): Node[] {
  return (list?.type === 'array' ? (list.children ?? []) : []).flatMap((entry) =>
    isOurs(entry) ? [entry] : ownHandlers(findNodeAtLocation(entry, ['hooks'])),
  );
}

/** The handler, with whatever around it would be left empty and holds no comment. */
function removable(text: string, node: Node): Node {
  const { parent } = node;
  if (!parent?.parent) return node;
  const around =
    text.slice(parent.offset, node.offset) +
    text.slice(node.offset + node.length, parent.offset + parent.length);
  const isGroup = node.type === 'property' && parent.parent.type === 'array';
  const isEmptied = parent.type === 'property' || isGroup || parent.children?.length === 1;
  return isEmptied && !/\/[/*]/.test(around) ? removable(text, parent) : node;
}

function withEntry(text: string, event: string, entry: object): string {
  const tree = treeOf(text);
  const hooks = findNodeAtLocation(tree, ['hooks']);
  if (!hooks) return appended(text, tree, { [event]: [entry] }, 'hooks');
  if (hooks.type !== 'object') throw new Fault('has a `hooks` that is not an object');
  const list = findNodeAtLocation(hooks, [event]);
  if (!list) return appended(text, hooks, [entry], event);
  if (list.type !== 'array') throw new Fault(`has a \`hooks.${event}\` that is not a list`);
  // One that is there stays as the user may have tuned it.
  return ownHandlers(list).length > 0 ? text : appended(text, list, entry);
}

function withEntries(found: string, { hooks, required = {} }: JsonSettings): string {
  let text = found.trim() === '' ? `${found.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ''}{}\n` : found;
  for (const [key, value] of Object.entries(required)) {
    const tree = treeOf(text);
    if (!findNodeAtLocation(tree, [key])) text = appended(text, tree, value, key);
  }
  for (const [event, entry] of Object.entries(hooks)) text = withEntry(text, event, entry);
  return text;
}

function withoutEntries(text: string): string {
  const events = findNodeAtLocation(treeOf(text), ['hooks'])?.children ?? [];
  const [handler] = events.flatMap((event) => ownHandlers(event.children?.[1]));
  return handler ? withoutEntries(without(text, removable(text, handler))) : text;
}

export function withHooks({ settings }: Agent, text = ''): string {
  if (!('plugin' in settings)) return withEntries(text, settings);
  if (text !== '' && !OWN_COMMAND.test(text)) throw new Fault("is another's plugin");
  return settings.plugin;
}

/** Undefined if nothing else is in the file. */
export function withoutHooks({ settings }: Agent, text: string): string | undefined {
  if (!OWN_COMMAND.test(text)) return text;
  if ('plugin' in settings) return undefined;
  const rest = withoutEntries(text);
  return isDeepStrictEqual(parseJson(rest), settings.required ?? {}) ? undefined : rest;
}
