// Whether a file that a command edits in place has gained text that a person may have typed meanwhile.
import { hasLetterOrDigit } from '../text';

/** A word or a part of a name in any script, or else one digit or sign. */
const TOKEN = /\p{Lu}?\p{Ll}+|\p{L}+|\S/gu;

/** What formatters add as they lay out a file: in Markdown also its bullets, emphasis and the rules of tables. */
export const layoutSignsOf = (path: string) => `;,'"(){}|\\${/\.mdx?$/.test(path) ? ' -_*' : ''}`;

const tokensIn = (text: string) => text.match(TOKEN) ?? [];

/** Those that are more frequent afterwards. */
function gainedTokens(before: string, after: string): string[] {
  const gains = new Map<string, number>();
  for (const token of tokensIn(after)) gains.set(token, (gains.get(token) ?? 0) + 1);
  for (const token of tokensIn(before)) gains.set(token, (gains.get(token) ?? 0) - 1);
  return [...gains].flatMap(([token, gain]) => (gain > 0 ? token : []));
}

/**
 * What a file has gained. `words`: only what the command's own `text` holds, also within a longer word. `signs`: the
 * same, but with no letter or digit among it, or nothing at all. `typed`: anything else.
 */
export function gainOf(before: string, after: string, text: string): 'signs' | 'words' | 'typed' {
  const given = [...new Set(tokensIn(`${text} ${text.replace(/\\[a-z]/g, ' ')}`))];
  const isGiven = (token: string) =>
    given.some((part) => part === token || (part.length > 2 && token.includes(part)));
  const gained = gainedTokens(before, after);
  if (!gained.every(isGiven)) return 'typed';
  return gained.some(hasLetterOrDigit) ? 'words' : 'signs';
}
