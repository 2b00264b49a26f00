const indentOf = (line = '') => line.search(/\S/);

/** The index of the first line after `header` that is not blank and is indented no deeper than it. */
export function endOfBlock(lines: string[], header: number): number {
  const depth = indentOf(lines[header]);
  let end = header + 1;
  while (end < lines.length && (indentOf(lines[end]) < 0 || indentOf(lines[end]) > depth)) end++;
  return end;
}
