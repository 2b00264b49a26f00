import { distance } from 'fastest-levenshtein';

const fold = (word: string) => word.toLowerCase().replaceAll('-', '_');

/** Edit distance in which two swapped neighbours, the commonest slip, count as one. */
function slips(typed: string, meant: string): number {
  const edits = distance(typed, meant);
  if (edits !== 2 || typed.length !== meant.length) return edits;
  let at = 0;
  while (typed[at] === meant[at]) at++;
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return swapped === meant ? 1 : edits;
}

/** The candidate that `word` is most likely a misspelling of, if any is close enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  let allowed = typed.length < 3 ? 0 : typed.length < 6 ? 1 : typed.length < 14 ? 2 : 3;
  let best: string | undefined;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) > allowed) continue;
    const found = slips(typed, fold(candidate));
    if (found > allowed) continue;
    best = candidate;
    allowed = found - 1;
  }
  return best;
}
