import type { Node, Tree } from '@vscode/tree-sitter-wasm';
import { sharedEnds } from '../text';

function pointAt(text: string, index: number) {
  const lines = text.slice(0, index).split('\n');
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}

function editBetween(old: string, text: string) {
  const [start, kept] = sharedEnds(old, text);
  const [oldEndIndex, newEndIndex] = [old.length - kept, text.length - kept];
  return {
    startIndex: start,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(text, start),
    oldEndPosition: pointAt(old, oldEndIndex),
    newEndPosition: pointAt(text, newEndIndex),
  };
}

/** Parses versions of one file in turn, each only where it differs from the last. */
export type Parse = (text: string) => Node;

/** Lends `use` a parser, whose trees last until it returns. Undefined if a text is nested too deeply or takes too long. */
export async function withTrees<Result>(
  grammar: string,
  use: (parse: Parse) => Result,
  mostMs = Infinity,
): Promise<Result | undefined> {
  const parser = await (await import('./parser')).parserFor(grammar);
  const versions: { tree: Tree; text: string }[] = [];
  const parse: Parse = (text) => {
    const last = versions.at(-1);
    const edited = last?.tree.copy();
    if (last) edited?.edit(editBetween(last.text, text));
    const deadline = performance.now() + mostMs;
    const tree = parser.parse(text, edited, { progressCallback: () => performance.now() > deadline });
    edited?.delete();
    if (!tree) throw new RangeError('Parsing took too long.');
    versions.push({ tree, text });
    return tree.rootNode;
  };
  try {
    return use(parse);
  } catch (error) {
    // A pattern or a type nested thousands deep overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    parser.reset();
    return undefined;
  } finally {
    for (const { tree } of versions) tree.delete();
  }
}
