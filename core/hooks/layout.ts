// Parts what a formatter does to the agent's lines, which must go with them, from other changes, which may be a person's.
import { diffArrays } from 'diff';
import { wholeLines } from '../text';

/** Past this many changed lines, nothing is taken for a formatter's. */
const MOST_EDITS = 2000;
/** Files are read byte by byte, so that any encoding stays as it is. */
const TOKEN = /[a-zA-Z\d\x80-\xff]+|\S/g;

/** The lines from `from` up to `to` become `lines`, which then start at `at`. */
interface Hunk {
  from: number;
  to: number;
  at: number;
  lines: string[];
}

function hunksBetween(before: string[], after: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [from, at] = [0, 0];
  for (const { added, removed, value } of diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? []) {
    if ((added || removed) && hunks.at(-1)?.to !== from) hunks.push({ from, to: from, at, lines: [] });
    const hunk = hunks.at(-1);
    if (!added) from += value.length;
    if (!removed) at += value.length;
    if (hunk && (added || removed)) Object.assign(hunk, { to: from, lines: added ? value : hunk.lines });
  }
  return hunks;
}

const linesOf = (bytes: Buffer) => wholeLines(bytes.toString('latin1'));
const squeezed = (text: string) => text.replace(/[ \t\r\n;,]|-(?=---)/g, '');
const withIndents = (text: string) => squeezed(text.replace(/^[ \t]*(?=\S)/gm, (lead) => `<${lead.length}>`));

/** Without what formatters add and take: in Markdown also its bullets, emphasis and the rules of tables. */
function tokensIn(text: string, path: string): string[] {
  const signs = `;,'"(){}|\\${/\.mdx?$/.test(path) ? '-_*' : ''}`;
  return (text.match(TOKEN) ?? []).filter((token) => !signs.includes(token));
}

function isAmong(some: string[], all: string[]): boolean {
  const counts = new Map<string, number>();
  for (const token of all) counts.set(token, (counts.get(token) ?? 0) + 1);
  return some.every((token) => counts.set(token, (counts.get(token) ?? 0) - 1).get(token) !== -1);
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let at = 0;
  return parts.every((part) => (at = text.indexOf(part, at) + part.length) >= part.length);
}

/**
 * A file as it was `before` a change, with that part of the change which only lays out anew the lines written since the
 * turn's `start`. With `mayDrop`, as for a fixer of imports, it may also move or delete them.
 */
export function withNewLayout(
  path: string,
  { start, before, now }: Record<'start' | 'before' | 'now', Buffer>,
  mayDrop = false,
): Buffer {
  const old = linesOf(before);
  const own = hunksBetween(linesOf(start), old);
  const changed = hunksBetween(old, linesOf(now));
  const written = tokensIn(own.flatMap(({ lines }) => lines).join(' '), path);
  const touches = ({ from, to }: Hunk, gap: number) =>
    own.some(({ at, lines: { length } }) => from < at + length + gap && at < to + gap);
  const isFormatted = changed.some((hunk) => touches(hunk, 0));
  const isOwn = (hunk: Hunk) => {
    const [was, is] = [old.slice(hunk.from, hunk.to).join(''), hunk.lines.join('')];
    const tokens = tokensIn(is, path);
    if (!was && tokens.length > 0 && isAmong(tokens, written)) return true;
    // Beside lines that no formatter has touched, even a bracket may be a person's.
    const isMoved = () => hunk.lines.every((line) => old.includes(line));
    return touches(hunk, 1) && (isFormatted || squeezed(is) === squeezed(was) || isMoved());
  };
  const spliced = (hunks: { from: number; to: number; lines: string[] }[]) => [
    ...hunks.flatMap(({ from, lines }, at) => [...old.slice(hunks[at - 1]?.to, from), ...lines]),
    ...old.slice(hunks.at(-1)?.to),
  ];
  const result = spliced(changed.filter(isOwn)).join('');
  const older = spliced(own.map(({ at, lines }) => ({ from: at, to: at + lines.length, lines: [] })));
  const [had, has] = [tokensIn(old.join(''), path), tokensIn(result, path)];
  const addsNothing = mayDrop ? isAmong(has, had) : has.join('') === had.join('');
  // Where indents carry meaning, only a known formatter may change those of older lines.
  const kept = !mayDrop && /\.(py|ya?ml)$/.test(path) ? withIndents : squeezed;
  return addsNothing && holdsInOrder(kept(result), older.map(kept)) ? Buffer.from(result, 'latin1') : before;
}
