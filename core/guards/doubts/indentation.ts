export const indentOf = (line = '') => line.search(/\S/);

/** The index of the first line after `header` that is not blank and is indented no deeper than it. */
export function endOfBlock(lines: string[], header: number): number {
  const depth = indentOf(lines[header]);
  let end = header + 1;
  while (end < lines.length && (indentOf(lines[end]) < 0 || indentOf(lines[end]) > depth)) end++;
  return end;
}

/** The lines with these numbers, and those that open the blocks around them. */
export function headersAround(lines: string[], numbers: Set<number>): string[] {
  const found: string[] = [];
  let depth = 0;
  for (let at = lines.length - 1; at >= 0; at--) {
    const isWanted = numbers.has(at + 1);
    if (isWanted) depth = Infinity;
    const line = lines[at] ?? '';
    const indent = depth > 0 ? indentOf(line) : -1;
    if (indent < 0 || indent >= depth) continue;
    found.push(line.trim());
    // Such a line ends a header or a block that began on an earlier one.
    depth = indent + Number(/^(?:[){}]|where\b)/.test(line.slice(indent)));
  }
  return found;
}

const DEFINES =
  /\b(?:def|fn|function\*?|func(?: \(.{1,80}?\))?) +([\w$]+)|([\w$]+)(?:: [^=]{1,80})? *(?::|:?=) *(?:async )?(?:func|lambda\b|\||[\w$]+ =>|[(<].*(?:=>|[({]$))|^(?!(?:if|for|while|switch|catch|return|else|new|throw)\b)(?:[\w<>[\],.?@]+ +){0,8}[#*]?([\w$]+)(?:<.{1,80}>)?\((?:.*[{}(,])?$/;
const LONGEST_HEADER = 400;

/** The names of the functions that these lines begin. */
export function functionsIn(lines: string[]): string[] {
  return lines.flatMap((line) => DEFINES.exec(line.slice(0, LONGEST_HEADER))?.slice(1).find(Boolean) ?? []);
}
