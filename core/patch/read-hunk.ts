import { Refusal } from '../faults';
import { isBlank } from './bytes';
import type { Hunk, Read, Reply } from './types';

const RANGES = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** In a format-patch mail, the line above git's version. */
const SIGNATURE = /^-- ?\n\d+\.\d+/;
const AFTER_A_DIFF = /^(?:diff -|```|~~~|(?:commit|From) \w{40}|Index: )|SEARCH$/;

export function startsHunk(line: string | undefined): boolean {
  return line !== undefined && /^@@(?:[ \r]|$)/.test(line);
}

export function startsFileHeader(lines: string[], at: number): boolean {
  return lines[at]?.startsWith('--- ') === true && lines[at + 1]?.startsWith('+++ ') === true;
}

/** Models and editors drop the space from an empty line of context. */
const isEmpty = (line: string | undefined) => line === '' || line === '\r';

function isBody(lines: string[], at: number): boolean {
  const line = lines[at];
  if (line === undefined || startsFileHeader(lines, at)) return false;
  return isEmpty(line) || (/^[-+ \\]/.test(line) && !SIGNATURE.test(`${line}\n${lines[at + 1]}`));
}

/** A list item or a rule in the prose after a diff, as opposed to a removed line. */
const isMarkdown = (line: string) => /^- (?:[^ *]|\*\*)|^---$/.test(line);

/** Where the hunk ends if its counts are right, or undefined if its lines do not bear them out. */
function countedEnd(lines: string[], start: number, counts: { before: number; after: number }) {
  let { before, after } = counts;
  let at = start;
  for (; before > 0 || after > 0 || lines[at]?.startsWith('\\'); at++) {
    const mark = isEmpty(lines[at]) ? ' ' : lines[at]?.[0];
    if (mark === undefined || !'-+ \\'.includes(mark)) return undefined;
    if (mark === ' ' || mark === '-') before--;
    if (mark === ' ' || mark === '+') after--;
    if (before < 0 || after < 0) return undefined;
  }
  const swallowedHeader = startsFileHeader(lines, at - 2) && startsHunk(lines[at]);
  return swallowedHeader && /^\+\+\+ (?:b\/|\/dev\/null)/.test(lines[at - 1] ?? '') ? undefined : at;
}

/** The end of the lines that look like part of a hunk, whatever the counts say. */
function evidentEnd(lines: string[], start: number, fenced: boolean): number {
  let last = start;
  while (isBody(lines, last)) last++;
  const run = lines.slice(start, last);
  // With no fence to end it, a diff may run straight into a list. That starts after a gap, below every change.
  const lastChange = run.findLastIndex((line) => /^[-+\\]/.test(line) && !isMarkdown(line));
  const prose = run.findIndex(
    (line, at) => !fenced && at > lastChange && isEmpty(run[at - 1]) && isMarkdown(line),
  );
  return start + (prose < 0 ? run : run.slice(0, prose)).findLastIndex((line) => !isBlank(line)) + 1;
}

/** Whether something that may follow a hunk starts here: another patch, a fence or the frame of a mail or a log. */
function isBoundary(lines: string[], at: number): boolean {
  const line = lines[at];
  if (line === undefined || startsHunk(line) || startsFileHeader(lines, at)) return true;
  return AFTER_A_DIFF.test(line) || SIGNATURE.test(`${line}\n${lines[at + 1]}`);
}

/** Whether a line with no prefix broke the hunk off at `end`. Applying only what is above it would be half an edit. */
function isBrokenOff(lines: string[], end: number, fenced: boolean, isCounted: boolean): boolean {
  for (let at = end; !isBoundary(lines, at); at++) {
    const line = lines[at] ?? '';
    if (/^(?:\+|-(?!--))/.test(line) && (fenced || !isMarkdown(line))) return true;
    if (!isCounted && !isBlank(line) && (fenced || at === end)) return true;
  }
  return false;
}

function sidesOf(body: string[]): Pick<Hunk, 'before' | 'after'> {
  const sides = { before: [] as string[], after: [] as string[] };
  body.forEach((line, at) => {
    if (line.startsWith('\\')) return;
    const text = (isEmpty(line) ? line : line.slice(1)) + (body[at + 1]?.startsWith('\\') ? '' : '\n');
    if (!line.startsWith('+')) sides.before.push(text);
    if (!line.startsWith('-')) sides.after.push(text);
  });
  return sides;
}

/** Reads the hunk whose `@@` line is at `start`. */
export function readHunk(
  { lines, complete, endsInLineBreak }: Reply,
  start: number,
  { path, label, fenced }: { path: string; label: string; fenced: boolean },
): Read<Hunk> {
  const refuse = (why: string) => new Refusal(`${path}, ${label}: ${why}`);
  const [header, line, before = 1, after = 1] = RANGES.exec(lines[start] ?? '') ?? [];
  const counted = header ? countedEnd(lines, start + 1, { before: +before, after: +after }) : undefined;
  const end = evidentEnd(lines, counted ?? start + 1, fenced);
  const sides = sidesOf(lines.slice(start + 1, end));

  if (isBrokenOff(lines, end, fenced, end === counted)) {
    throw refuse('every line of a hunk must start with a space, `-` or `+`, and one here does not.');
  }
  if (end === start + 1) throw refuse('it has no lines. The patch may be cut off.');
  if (!complete && header && end !== counted) {
    throw refuse(
      `its header counts ${before} old and ${after} new lines, but it has ${sides.before.length} and ${sides.after.length}. The patch may be cut off; if it is not, correct the counts.`,
    );
  }
  if (!complete && !header && !fenced && lines.slice(end).every(isEmpty)) {
    throw refuse('its header has no line counts, so nothing shows that the patch is not cut off.');
  }
  if (!complete && !endsInLineBreak && end === lines.length && lines[end - 1]?.startsWith('+')) {
    throw refuse('its last line has no line break, so the patch may be cut off.');
  }
  return { value: { label, ...sides, line: line === undefined ? undefined : +line }, next: end };
}
