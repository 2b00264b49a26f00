import type { Parser, Tree } from '@vscode/tree-sitter-wasm';

function pointAt(text: string, index: number) {
  const lines = text.slice(0, index).split('\n');
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}

function editBetween(old: string, text: string) {
  const shorter = Math.min(old.length, text.length);
  let [start, kept] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (start + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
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

/** Parses versions of one file in turn, each only where it differs from the last. The trees last until `close`. */
export class Reparser {
  private readonly versions: { tree: Tree; text: string }[] = [];

  constructor(private readonly parser: Parser) {}

  parse(text: string): Tree | null {
    const last = this.versions.at(-1);
    const edited = last?.tree.copy();
    if (last) edited?.edit(editBetween(last.text, text));
    const tree = this.parser.parse(text, edited);
    edited?.delete();
    if (tree) this.versions.push({ tree, text });
    return tree;
  }

  close(): void {
    for (const { tree } of this.versions) tree.delete();
  }
}
