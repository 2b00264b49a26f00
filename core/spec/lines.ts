export interface Position {
  line: number;
  character: number;
}

/** Turns offsets into lines and UTF-16 columns, both counted from 0. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0];
  for (const { 0: ending, index } of text.matchAll(/\r\n?|\n/g)) starts.push(index + ending.length);
  return (offset) => {
    let [line, after] = [0, starts.length];
    while (after - line > 1) {
      const middle = (line + after) >> 1;
      if ((starts[middle] ?? 0) <= offset) line = middle;
      else after = middle;
    }
    return { line, character: Math.min(offset, text.length) - (starts[line] ?? 0) };
  };
}
