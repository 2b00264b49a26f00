import { setImmediate } from 'node:timers/promises';
import type { Redactor } from '../secrets/redact';
import { linesOf } from '../symbols/excerpt';
import { readShareable, readSource } from '../symbols/shareable';
import { isTestFile } from '../testing/paths';
import { fenced } from './sections';

const MOST_FILES = 40;
const MOST_IN_A_FILE = 10;
/** In characters. */
const MOST_ROOM = 6000;
const AROUND = 80;
const FILES_BETWEEN_PAUSES = 500;

/**
 * The lines that hold a text, tests last. Letter case counts only if the text has a capital. Hits are found in the
 * masked text, so a search tells nothing of a secret.
 */
export async function search(
  root: string,
  files: string[],
  text: string,
  { room, mask }: { room: number; mask: Redactor['mask'] },
): Promise<string> {
  const indexIn = (within: string) =>
    (text === text.toLowerCase() ? within.toLowerCase() : within).indexOf(text);
  const ordered = [...files.filter((path) => !isTestFile(path)), ...files.filter(isTestFile)];
  const holders: { path: string; text: string }[] = [];
  for (const [at, path] of ordered.entries()) {
    if (at % FILES_BETWEEN_PAUSES === 0) await setImmediate();
    const content = indexIn(readSource(root, path) ?? '') >= 0 && readShareable(root, path);
    if (content && holders.push({ path, text: content }) === MOST_FILES) break;
  }

  const rows = ordered.filter((path) => indexIn(path) >= 0).slice(0, MOST_IN_A_FILE);
  for (const { path, text: masked } of await mask(holders)) {
    const hits = linesOf(masked).flatMap((line, at) => (indexIn(line) < 0 ? [] : { line, number: at + 1 }));
    for (const { line, number } of hits.slice(0, MOST_IN_A_FILE)) {
      const start = indexIn(line);
      rows.push(
        `${path}:${number}: ${line.slice(Math.max(start - AROUND, 0), start + text.length + AROUND).trim()}`,
      );
    }
    const more = hits.slice(MOST_IN_A_FILE).map(({ number }) => number);
    if (more.length > 0) rows.push(`${path}: ${more.length} more, from line ${more[0]} to ${more.at(-1)}`);
  }
  if (rows.length === 0)
    return 'Not found. The search is for exact text, not a pattern, and leaves out ignored files.';

  let left = Math.min(room, MOST_ROOM);
  const shown = rows.filter((row) => (left -= row.length + 1) >= 0);
  const isCut = shown.length < rows.length || holders.length === MOST_FILES;
  return `${fenced(shown.join('\n'))}${isCut ? '\nNot every match is listed. Search for a longer text.' : ''}`;
}
