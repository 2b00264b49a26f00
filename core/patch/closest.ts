import { distance } from 'fastest-levenshtein';
import { decoded, placesOf } from './bytes';

const MAX_SHOWN = 40;
const MAX_WIDTH = 300;
/** A line that occurs more often than this says nothing about a place. */
const MAX_VOTES = 200;

const squeezed = (line: string) => line.replace(/[ \t\r\n]+/g, '');

/** The start of the stretch that shares most lines with `wanted`, whitespace aside. */
function bestStart(lines: string[], wanted: string[]): number {
  const places = placesOf(lines);
  const votes = new Map<number, number>();
  wanted.forEach((line, offset) => {
    const found = places.get(line) ?? [];
    for (const at of found.slice(0, MAX_VOTES)) {
      votes.set(at - offset, (votes.get(at - offset) ?? 0) + line.length / found.length);
    }
  });
  const [start, weight = 0] = [...votes].sort((a, b) => b[1] - a[1])[0] ?? [];
  if (start !== undefined && weight > 2) return Math.max(start, 0);

  const longest = wanted.reduce((best, line) => (line.length > best.length ? line : best), '');
  const gaps = lines.map((line) =>
    line.includes(longest) ? 0 : distance(line.slice(0, MAX_WIDTH), longest.slice(0, MAX_WIDTH)),
  );
  const nearest = gaps.indexOf(gaps.reduce((least, gap) => Math.min(least, gap), Infinity));
  return Math.max(nearest - wanted.indexOf(longest), 0);
}

function causeOf(found: string[], wanted: string[]): string {
  const same = (form: (line: string) => string) => found.map(form).join('\n') === wanted.map(form).join('\n');
  if (same((line) => line.replace(/\r?\n$/, ''))) return 'Only the line endings differ. ';
  if (same(squeezed)) return 'Only whitespace differs. ';
  return found.join('\n').includes(wanted.join('\n').trim()) ? 'Only whole lines can be replaced. ' : '';
}

/** The text of a file that is most like the lines that a hunk looked for, for its author to copy. */
export function closestText(lines: string[], wanted: string[]): string {
  if (lines.length === 0) return 'The file is empty.';
  if (lines.some((line) => line.includes('\0'))) return 'The file is binary, or UTF-16.';
  const start = bestStart(lines.map(squeezed), wanted.map(squeezed));
  const found = lines.slice(start, start + wanted.length);
  const differing = found.findIndex((line, at) => line !== wanted[at]);
  const skipped = Math.max(differing - MAX_SHOWN / 2, 0);
  const shown = found
    .slice(skipped, skipped + MAX_SHOWN)
    .map((line) => decoded(line.replace(/\r?\n$/, '')))
    .map((line) => (line.length > MAX_WIDTH ? `${line.slice(0, MAX_WIDTH)}…` : line));
  return `${causeOf(found, wanted)}The closest text starts at line ${start + skipped + 1}:\n${shown.join('\n')}`;
}
