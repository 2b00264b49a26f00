import type { Path } from '../field';

/** Offsets into a file's text, in UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

interface Common extends Span {
  data: unknown;
  /** Where the alias stands, for a node reached through one. The node's own span is then the anchor's. */
  alias?: Span;
  anchored?: boolean;
}

export interface Scalar extends Common {
  type: 'scalar';
  style: 'plain' | 'single' | 'double' | 'block';
  /** The content, before YAML reads it as a number, boolean, date or null. */
  text: string;
}

export interface List extends Common {
  type: 'list';
  flow: boolean;
  items: Node[];
}

export interface Entry {
  key: Scalar;
  value: Node;
  merged?: boolean;
}

export interface Mapping extends Common {
  type: 'mapping';
  flow: boolean;
  entries: Map<string, Entry>;
}

export type Node = Scalar | List | Mapping;

export function entryAt(root: Node | undefined, path: Path): Entry | undefined {
  const parent = nodeAt(root, path.slice(0, -1));
  return parent?.type === 'mapping' ? parent.entries.get(String(path.at(-1))) : undefined;
}

export function nodeAt(root: Node | undefined, path: Path): Node | undefined {
  let node = root;
  for (const step of path) {
    if (node?.type === 'mapping') node = node.entries.get(String(step))?.value;
    else node = node?.type === 'list' ? node.items[Number(step)] : undefined;
  }
  return node;
}

export interface Spot {
  path: Path;
  scalar: Scalar;
  isKey: boolean;
}

export function touches({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

/** The key or value at an offset. Text under an anchor is found once for each place that uses it. */
export function* spotsAt(node: Node | undefined, offset: number, path: Path = []): Generator<Spot> {
  // No field lies deeper, and aliases of aliases could make a full walk endless.
  if (!node || path.length > 4) return;
  if (node.type === 'scalar') {
    if (touches(node, offset)) yield { path, scalar: node, isKey: false };
  } else if (node.type === 'list') {
    if (!touches(node, offset)) return;
    for (const [index, item] of node.items.entries()) yield* spotsAt(item, offset, [...path, index]);
  } else {
    for (const [name, { key, value }] of node.entries) {
      if (touches(key, offset)) yield { path: [...path, name], scalar: key, isKey: true };
      else yield* spotsAt(value, offset, [...path, name]);
    }
  }
}
