const LONGEST_QUOTE = 80;

/** A word from a file, set off for a one-line message. */
export function code(word: string): string {
  const short = word.length > LONGEST_QUOTE ? `${word.slice(0, LONGEST_QUOTE)}…` : word;
  // Shown as escapes, since an invisible character is otherwise a mistake that nobody can see.
  const visible = short.replace(
    /[\p{Cc}\p{Cf}]|[^\S ]/gu,
    (found) => `\\u{${found.codePointAt(0)?.toString(16)}}`,
  );
  return `\`${visible}\``;
}

/** "a, b or c" */
export function series(items: readonly string[], joiner: 'and' | 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`;
}

const MOST_LISTED = 20;

/** "`a`, `b` or `c`", cut short when there are many. */
export function codes(words: readonly string[], joiner: 'and' | 'or'): string {
  const shown = words.slice(0, MOST_LISTED).map(code);
  return series(
    words.length > MOST_LISTED ? [...shown, `${words.length - MOST_LISTED} more`] : shown,
    joiner,
  );
}
