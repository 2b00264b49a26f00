import { Refusal } from '../faults';
import { wholeLines } from '../text';
import { BOM, isAllCrlf, placesOf, withEndingsOf, withLf } from './bytes';
import { refuseMixedEncodings } from './encoding';
import type { Hunk } from './types';

/** A hunk that matches nowhere. `wanted` are the lines that it looked for. */
export class Mismatch extends Refusal {
  constructor(
    message: string,
    readonly path: string,
    readonly wanted: string[],
  ) {
    super(message);
  }
}

/** The most hunks that may build on earlier ones, since each costs a pass over the file. */
const MAX_BUILDING_ON_OTHERS = 50;
/** The most lines compared to place one file's hunks. Only a huge file of repeated lines comes near it. */
const MAX_COMPARISONS = 20_000_000;

interface Placed {
  hunk: Hunk;
  start: number;
}

/**
 * Applies hunks to a file's bytes. What a model cannot see is kept for it: a byte order mark, each line's ending
 * and a missing last line break. A patch that spells one of these out is taken at its word.
 */
export function applyHunks(path: string, content: string, hunks: Hunk[]): string {
  const sought = hunks.flatMap((hunk) => hunk.before);
  const bom = content.startsWith(BOM) && !sought.some((line) => line.startsWith(BOM)) ? BOM : '';
  const body = content.slice(bom.length);
  const open = body !== '' && !body.endsWith('\n') && sought.every((line) => line.endsWith('\n'));
  const hidesCrlf = content.includes('\r\n') && !sought.some((line) => line.endsWith('\r\n'));
  const lineBreak = isAllCrlf(content) ? '\r\n' : '\n';

  const result = replaceAll(path, wholeLines(open ? body + lineBreak : body), hunks, hidesCrlf).join('');
  const ended = open && result.endsWith(lineBreak) ? result.slice(0, -lineBreak.length) : result;
  refuseMixedEncodings(path, content, ended);
  return ended.startsWith(BOM) ? ended : bom + ended;
}

const isNew = ({ before, after }: Hunk) => after.some((line) => line.trim() !== '' && !before.includes(line));

/** Hunks are placed in the file as it was. Only one that fits nowhere there may build on those before it. */
function replaceAll(path: string, original: string[], hunks: Hunk[], hidesCrlf: boolean): string[] {
  let lines = original;
  const finder = () => finderFor(path, hidesCrlf ? lines.map(withLf) : lines);
  let find = finder();
  let placed: Placed[] = [];
  let passes = 0;
  for (const hunk of hunks) {
    let starts = find(hunk);
    if (starts.length === 0 && placed.length > 0 && hunk.line === undefined) {
      if (++passes > MAX_BUILDING_ON_OTHERS) {
        throw new Refusal(
          `${path}: over ${MAX_BUILDING_ON_OTHERS} hunks change what others wrote. Merge them.`,
        );
      }
      lines = splice(path, lines, placed);
      find = finder();
      placed = [];
      starts = find(hunk);
    }
    const [start] = starts;
    const where = `${path}, ${hunk.label}`;
    if (hunk.before.length === 0 && lines.length > 0) {
      throw new Refusal(
        `${where}: it inserts lines with no anchor. Include a line of the file next to them.`,
      );
    }
    if (start === undefined) {
      throw new Mismatch(`${where}: the lines to replace are not in the file.`, path, hunk.before);
    }
    if (starts.length > 1) {
      const list = starts.map((at) => at + 1).join(' and ');
      throw new Refusal(
        `${where}: it is ambiguous, matching at lines ${list}. Add neighbouring lines until it matches once.`,
      );
    }
    const added = hunk.after.length - hunk.before.length;
    const standsAt = (at: number) =>
      hunk.after.every((line, offset) => withLf(lines[at + offset] ?? '') === withLf(line));
    // A hunk that only adds lines at an edge of its context still matches once it is applied.
    if (
      hunk.line !== undefined &&
      added > 0 &&
      hunk.before.length > 0 &&
      isNew(hunk) &&
      [start, start - added].some(standsAt)
    )
      throw new Refusal(`${where}: its lines are there already.`);
    const replaced = lines.slice(start, start + hunk.before.length);
    placed.push({ hunk: hidesCrlf ? { ...hunk, after: withEndingsOf(replaced, hunk.after) } : hunk, start });
  }
  return splice(path, lines, placed);
}

/** Gives the stated place if the hunk matches there, and otherwise its first two matches. */
function finderFor(path: string, lines: string[]): (hunk: Hunk) => number[] {
  let index: Map<string, number[]> | undefined;
  let comparisons = 0;
  return ({ label, before, line }) => {
    const matchesAt = (start: number) => {
      const differing = before.findIndex((text, offset) => lines[start + offset] !== text);
      comparisons += differing + 1;
      if (comparisons <= MAX_COMPARISONS) return differing < 0;
      throw new Refusal(`${path}, ${label}: its lines repeat too often in the file to place it.`);
    };
    if (before.length === 0) return [0];
    if (line !== undefined && matchesAt(line - 1)) return [line - 1];
    const places = (index ??= placesOf(lines));
    const rarest = before
      .map((text, offset) => ({ offset, found: places.get(text) ?? [] }))
      .reduce((best, next) => (next.found.length < best.found.length ? next : best));
    const starts: number[] = [];
    for (const at of rarest.found) {
      if (matchesAt(at - rarest.offset) && starts.push(at - rarest.offset) === 2) break;
    }
    return starts;
  };
}

function splice(path: string, lines: string[], placed: Placed[]): string[] {
  const parts: string[][] = [];
  let done = 0;
  let previous: Hunk | undefined;
  for (const { hunk, start } of placed.toSorted((a, b) => a.start - b.start)) {
    if (previous && (start < done || lines.length === 0)) {
      throw new Refusal(`${path}: ${previous.label} and ${hunk.label} overlap. Merge them into one.`);
    }
    parts.push(lines.slice(done, start), hunk.after);
    done = start + hunk.before.length;
    previous = hunk;
    const unended = hunk.after.findIndex((line) => !line.endsWith('\n'));
    if (unended >= 0 && (unended < hunk.after.length - 1 || done < lines.length)) {
      throw new Refusal(`${path}, ${hunk.label}: it marks the end of the file where the file goes on.`);
    }
  }
  return [...parts, lines.slice(done)].flat();
}
