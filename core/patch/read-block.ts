import { Refusal } from '../faults';
import type { BlockPatch, Read } from './types';

const SEARCH = /^(<{5,9}|-{5,9}) ?SEARCH>?[ \t\r]*$/;
const DIVIDER = /^(={5,9})[ \t\r]*$/;
const REPLACE = /^(?:>{5,9}|\+{5,9}) ?REPLACE[ \t\r]*$/;

export function startsBlock(line: string): boolean {
  return SEARCH.test(line);
}

/** Reads the search/replace block whose first marker is at `start`. */
export function readBlock(lines: string[], start: number, path: string, label: string): Read<BlockPatch> {
  let end = start + 1;
  while (end < lines.length && !REPLACE.test(lines[end] ?? '') && !startsBlock(lines[end] ?? '')) end++;
  if (!REPLACE.test(lines[end] ?? '')) {
    throw new Refusal(`${path}, ${label}: it is cut off, with no \`>>>>>>> REPLACE\` line.`);
  }
  const body = lines.slice(start + 1, end);
  const dividers = dividersOf(body, SEARCH.exec(lines[start] ?? '')?.[1]?.length);
  const [divider] = dividers;
  if (divider === undefined) throw new Refusal(`${path}, ${label}: it has no \`=======\` line.`);
  if (dividers.length > 1) {
    throw new Refusal(
      `${path}, ${label}: it has ${dividers.length} \`=======\` lines, so where SEARCH ends is ambiguous. Send this change as a unified diff.`,
    );
  }
  const ended = body.map((line) => `${line}\n`);
  const hunk = { label, before: ended.slice(0, divider), after: ended.slice(divider + 1) };
  return { value: { kind: 'block', path, hunk }, next: end + 1 };
}

/** A line as wide as the opening marker is preferred, since one of another width may underline a heading. */
function dividersOf(body: string[], width: number | undefined): number[] {
  const all = body.flatMap((line, at) => (DIVIDER.test(line) ? [at] : []));
  const asWide = all.filter((at) => body[at]?.trimEnd().length === width);
  return asWide.length > 0 ? asWide : all;
}
