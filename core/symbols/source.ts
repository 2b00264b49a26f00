// A file that a Cog may see, and the pieces in which it is shown: whole functions, and whole definitions outside them.
import { Excerpt, type Span, holds } from './excerpt';
import { ownerOf } from './nearest-name';
import { type Outline, outlineOf } from './outline';
import { readShareable } from './shareable';
import { declaredName } from './words';

export type Source = { excerpt: Excerpt } & Pick<Outline, 'definitions' | 'functions' | 'imports'>;

export interface Piece extends Span {
  source: Source;
  /** Qualified. Empty for a function without a name. */
  name: string;
}

/** Of the functions around a line, the outermost is shown that has no more lines than this, or else the innermost. */
const SHORT_FUNCTION = 60;
/** The named functions inside a longer one than this are pieces too, since it will seldom fit. */
const LONG_FUNCTION = 200;
const MOST_ABOVE = 80;
const HEAD = 200;
const AROUND = 5;
const STRETCH = 40;
const DECORATOR = /^\s*(?:@|#\[|template\b)/;
const LINE_COMMENT = /^\s*(?:\/\/|#[ :]|#$)/;
const DOCSTRING = /^[^:]*:.*\n\s*r?"""[^]*?"""/;
const IMPORT = /^(?:import|from|use|using|#include) |^const \{$|^\S.*\brequire\(/;
const CONTAINER = /\b(?:class|module|namespace|interface|object|trait|struct|enum)\s/;

export const textOf = (piece: Piece) => piece.source.excerpt.textOf(piece);
export const pathOf = (piece: Piece) => piece.source.excerpt.path;

/** The caller has made sure that the file is not ignored. */
export async function openSource(root: string, path: string): Promise<Source | undefined> {
  const text = readShareable(root, path);
  if (text === undefined) return undefined;
  const excerpt = new Excerpt(path, text);
  return { ...((await outlineOf(path, text)) ?? byIndentation(excerpt.lines)), excerpt };
}

/** Without a grammar, a definition runs from a line that looks like one to the end of what is indented under it. */
function byIndentation(lines: string[]): Omit<Source, 'excerpt'> {
  const outline: Omit<Source, 'excerpt'> = { definitions: [], functions: [], imports: [] };
  const depths = lines.map((line) => (/^\s*\{?\s*$/.test(line) ? Infinity : line.search(/\S/)));
  for (const [at, line] of lines.entries()) {
    const name = declaredName(lines[at + 1]?.trim() === '{' ? `${line.trimEnd()} {` : line);
    if (!name) continue;
    let end = at + 1;
    while ((depths[end] ?? -1) > (depths[at] ?? 0)) end++;
    const span = { firstLine: at + 1, lastLine: /^\s*(?:[})]|end\b)/.test(lines[end] ?? '') ? end + 1 : end };
    outline.definitions.push({ name, ...span, local: false });
    if (!CONTAINER.test(line)) outline.functions.push(span);
  }
  return outline;
}

/** The outermost functions, and the definitions that hold none. A file with neither is cut into stretches. */
export function piecesOf(source: Source): Piece[] {
  const { definitions, functions } = source;
  const names = new Map(definitions.toReversed().map(({ firstLine, name }) => [firstLine, name]));
  const starts = functions.map(({ firstLine }) => firstLine);
  const isFunction = new Set(functions.map(({ firstLine, lastLine }) => `${firstLine} ${lastLine}`));
  const spans = [...functions, ...definitions].sort(
    (a, b) => a.firstLine - b.firstLine || b.lastLine - a.lastLine,
  );
  const pieces: Piece[] = [];
  let [covered, next] = [0, 0];
  let outermost = 0;
  for (const { firstLine, lastLine } of spans) {
    if (pieces.at(-1)?.firstLine === firstLine) continue;
    while ((starts[next] ?? Infinity) <= firstLine) next++;
    const isPiece = isFunction.has(`${firstLine} ${lastLine}`)
      ? lastLine > outermost || (lastLine > covered && names.has(firstLine))
      : lastLine > outermost && (starts[next] ?? Infinity) > lastLine;
    if (!isPiece) continue;
    pieces.push({ source, name: names.get(firstLine) ?? '', firstLine, lastLine });
    outermost = Math.max(outermost, lastLine);
    if (lastLine - firstLine <= LONG_FUNCTION) covered = lastLine;
  }
  if (pieces.length > 0) return pieces;
  return Array.from({ length: Math.ceil(source.excerpt.lines.length / STRETCH) }, (_, at) => ({
    source,
    name: '',
    firstLine: at * STRETCH + 1,
    lastLine: (at + 1) * STRETCH,
  }));
}

/** The function that a line is in. Outside any, the line with its neighbours, as far as the next function. */
export function spanAround({ functions }: Source, line: number): Span {
  const around = functions.filter((span) => holds(span, { firstLine: line, lastLine: line }));
  const before = functions.reduce(
    (last, { lastLine }) => (lastLine < line ? Math.max(last, lastLine) : last),
    0,
  );
  const after = functions.find(({ firstLine }) => firstLine > line)?.firstLine ?? Infinity;
  return (
    around.find(({ firstLine, lastLine }) => lastLine - firstLine < SHORT_FUNCTION) ??
    around.findLast(({ firstLine, lastLine }) => lastLine > firstLine) ?? {
      firstLine: Math.max(line - AROUND, before + 1),
      lastLine: Math.min(line + AROUND, after - 1),
    }
  );
}

/** The first line of the decorators above a span, or else its own. */
function decoratedFrom({ lines }: Excerpt, span: Span): number {
  let { firstLine } = span;
  const depth = lines[firstLine - 1]?.search(/\S/) ?? 0;
  for (let at = firstLine - 1; at > Math.max(span.firstLine - MOST_ABOVE, 0); at--) {
    const line = lines[at - 1] ?? '';
    // The arguments of a decorator may take several lines.
    if (line.search(/\S/) > depth || /^\s*\)+\]?$/.test(line)) continue;
    if (!DECORATOR.test(line) || /[{}]$/.test(line)) break;
    firstLine = at;
  }
  return firstLine;
}

/** The decorators of a test hold its cases. */
export const decoratedTextOf = ({ source: { excerpt }, ...span }: Piece) =>
  excerpt.textOf({ ...span, firstLine: decoratedFrom(excerpt, span) });

/** A span with its decorators, and the first line of each type that it is in. */
export function inContext({ excerpt, definitions }: Source, span: Span): Span[] {
  const headings = definitions
    .filter((outer) => holds(outer, span))
    .map((outer) => ({ firstLine: outer.firstLine, lastLine: outer.firstLine }));
  return [...headings, { firstLine: decoratedFrom(excerpt, span), lastLine: span.lastLine }];
}

/** The comment above a span. It has no lines where there is none. */
export function commentAbove({ excerpt }: Source, span: Span): Span {
  const lastLine = decoratedFrom(excerpt, span) - 1;
  const above = excerpt.lines.slice(Math.max(lastLine - MOST_ABOVE, 0), lastLine).reverse();
  const length = (above[0] || above[1])?.endsWith('*/')
    ? above.findIndex((line) => line.includes('/*')) + 1
    : above.findIndex((line) => !LINE_COMMENT.test(line));
  return { firstLine: lastLine - Math.max(length, 0) + 1, lastLine };
}

/** Python describes a constructor's parameters in the docstring of its class. */
export function classDocstringOf({ source, name, firstLine }: Piece): Span[] {
  const owner = name.endsWith('.__init__')
    ? source.definitions.findLast((outer) => outer.name === ownerOf(name) && outer.firstLine < firstLine)
    : undefined;
  if (!owner) return [];
  const head = source.excerpt.textOf({ firstLine: owner.firstLine, lastLine: firstLine - 1 });
  const length = DOCSTRING.exec(head)?.[0].split('\n').length;
  return length ? [{ firstLine: owner.firstLine, lastLine: owner.firstLine + length - 1 }] : [];
}

/** From the first import to the end of the last. */
export function importsOf({ excerpt }: Source): Span[] {
  const head = excerpt.lines.slice(0, HEAD);
  const first = head.findIndex((line) => IMPORT.test(line));
  let last = head.findLastIndex((line) => IMPORT.test(line));
  while (/[({,]$|^\s+\S/.test(head[last] ?? '')) last++;
  return first < 0 ? [] : [{ firstLine: first + 1, lastLine: last + 1 }];
}
