import { LineCounter } from 'yaml';

/** Turns offsets into lines and UTF-16 columns, both counted from 0. */
export function positionsIn(text: string): (offset: number) => { line: number; character: number } {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { 0: ending, index } of text.matchAll(/\r\n?|\n/g)) lines.addNewLine(index + ending.length);
  return (offset) => {
    const { line, col } = lines.linePos(Math.min(offset, text.length));
    return { line: line - 1, character: col - 1 };
  };
}
