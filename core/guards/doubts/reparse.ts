import type { Parser, Tree } from '@vscode/tree-sitter-wasm';

function pointAt(text: string, index: number) {
  const lines = text.slice(0, index).split('\n');
  return { row: lines.length - 1, column: lines.at(-1)?.length ?? 0 };
}

/** Parses versions of one file in turn, each only where it differs from the last. A tree lasts until the next. */
export class Reparser {
  private last?: { tree: Tree; text: string };

  constructor(private readonly parser: Parser) {}

  parse(text: string): Tree | null {
    if (this.last) {
      const old = this.last.text;
      const shorter = Math.min(old.length, text.length);
      let [start, kept] = [0, 0];
      while (start < shorter && old[start] === text[start]) start++;
      while (start + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
      const [oldEndIndex, newEndIndex] = [old.length - kept, text.length - kept];
      this.last.tree.edit({
        startIndex: start,
        oldEndIndex,
        newEndIndex,
        startPosition: pointAt(text, start),
        oldEndPosition: pointAt(old, oldEndIndex),
        newEndPosition: pointAt(text, newEndIndex),
      });
    }
    const tree = this.parser.parse(text, this.last?.tree);
    this.close();
    this.last = tree ? { tree, text } : undefined;
    return tree;
  }

  close(): void {
    this.last?.tree.delete();
  }
}
