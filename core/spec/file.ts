import type { Path } from './field';
import type { Signal } from './kinds';
import type { FileKind, Kind } from './layout';
import type { FieldsOf } from './schemas';
import { lineEnd } from './yaml/locate';
import { parseYaml } from './yaml/parse';
import { type Node, type Span, entryAt, nodeAt } from './yaml/tree';

export type Severity = 'error' | 'warning' | 'info';

export interface Edit extends Span {
  text: string;
}

export interface Fix {
  title: string;
  edits: Edit[];
  /** A new name for the file itself. */
  renameTo?: string;
  /** A Guard to create in the same catalogue. */
  newGuard?: { id: string; signals: Pick<Signal, 'name' | 'type'>[] };
}

export interface Problem extends Span {
  code: string;
  severity: Severity;
  message: string;
  fixes: Fix[];
}

export interface Reference {
  kind: Kind | 'settings-cog';
  id: string;
  version?: string;
  path: Path;
  /** The reference is the key at `path`, not its value. */
  isKey?: true;
}

export interface DeclaredSignal {
  name: string;
  /** Absent when the Guard's `type` is in error. */
  type?: Signal['type'];
  description: string;
}

/** What is known of a file on its own. It is plain data, so that it can be embedded in a bundle. */
interface FileOf<K extends FileKind> {
  kind: K;
  path: string;
  /** The id that the file's name gives it. */
  id: string;
  builtIn?: true;
  text: string;
  /** With defaults filled in. A field in error is absent, so that no rule builds on it. */
  fields: Partial<FieldsOf<K>>;
  references: Reference[];
  /** A Guard's signals, in order; absent when errors leave it unknown what they are. */
  signals?: DeclaredSignal[];
  /** Those that reading found. */
  problems: Problem[];
  /** For `derived`. A file that has just been read has none. */
  memo?: Map<unknown, unknown>;
}

export type SpecFile<K extends FileKind = FileKind> = { [Each in K]: FileOf<Each> }[K];

/**
 * Computes a value from a file once. It is kept on the file: a WeakMap would keep each keystroke's values alive
 * until a full garbage collection.
 */
export function derived<File extends Pick<SpecFile, 'memo'>, Value>(
  file: File,
  derive: (file: File) => Value,
): Value {
  const memo = (file.memo ??= new Map());
  if (!memo.has(derive)) memo.set(derive, derive(file));
  return memo.get(derive) as Value;
}

// A tree is many times the size of its text, and most files never need theirs again. So it is parsed anew for
// the few that have something to point at.
const parseTree = (file: SpecFile) => parseYaml(file.text).root;

export function treeOf(file: SpecFile): Node | undefined {
  return derived(file, parseTree);
}

export function keepTree(file: SpecFile, root: Node | undefined): void {
  file.memo = new Map([[parseTree, root]]);
}

/** Whether the file is well-formed YAML that holds a mapping. Only then has it any fields, if only defaults. */
export function isReadable(file: SpecFile): boolean {
  return Object.keys(file.fields).length > 0;
}

/** Where to point at a node: all of it, or the first line of one that runs over several. */
export function spanOfNode(text: string, node: Span): Span {
  return { start: node.start, end: Math.min(node.end, lineEnd(text, node.start)) };
}

/** Where to point at a value. An empty one is shown by its key, and an absent one by what should hold it. */
export function spanIn(text: string, root: Node | undefined, path: Path): Span {
  const node = nodeAt(root, path);
  if (node && node.start < node.end) return spanOfNode(text, node.alias ?? node);
  if (path.length === 0) return { start: 0, end: lineEnd(text, 0) };
  const holder = path.slice(0, -1);
  return entryAt(root, path)?.key ?? node ?? entryAt(root, holder)?.key ?? spanIn(text, root, holder);
}

export function spanOf(file: SpecFile, ...path: Path): Span {
  return spanIn(file.text, treeOf(file), path);
}

/** Whether the file sets a field, as against leaving it to its default. */
export function isWritten(file: SpecFile, ...path: Path): boolean {
  return nodeAt(treeOf(file), path) !== undefined;
}
