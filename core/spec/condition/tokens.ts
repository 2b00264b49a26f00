export const OPERATORS = ['==', '!=', '<=', '>=', '<', '>'] as const;
export type Operator = (typeof OPERATORS)[number];

/** A run of a condition's characters. Offsets count from the start of the condition. */
export interface Token {
  type: 'word' | 'operator' | 'joiner';
  text: string;
  start: number;
  end: number;
}

// Wider than the grammar, so that a mistake such as `=>`, `&&` or `"high"` is one token with one message.
const TOKEN = /([<>=!≤≥≠]+)|(&+|\|+)|"[^"]*"|'[^']*'|(?:[^\s<>=!≤≥≠&|]|\ufeff)+/g;

export function tokenise(condition: string): Token[] {
  const tokens: Token[] = [];
  for (const { 0: text, 1: operator, 2: joiner, index: start } of condition.matchAll(TOKEN)) {
    const end = start + text.length;
    const previous = tokens.at(-1);
    // After an operator `and` is a value, unless it stands between spaces with more to come.
    const isValue =
      previous?.type === 'operator' && (previous.end === start || !/\S/.test(condition.slice(end)));
    const joins = joiner !== undefined || (/^(?:and|or)$/i.test(text) && !isValue);
    tokens.push({ type: operator ? 'operator' : joins ? 'joiner' : 'word', text, start, end });
  }
  return tokens;
}

export function isSignalName(word: string): boolean {
  return /^[a-z][a-z0-9_]*$/.test(word) && !/^(?:and|or|true|false)$/.test(word);
}

export function isNumber(word: string): boolean {
  return /^-?[0-9]+(?:\.[0-9]+)?$/.test(word);
}

export function isValue(word: string): boolean {
  return isNumber(word) || /^[a-z][a-z0-9_-]*$/.test(word);
}

export function isOperator(text: string): text is Operator {
  return (OPERATORS as readonly string[]).includes(text);
}
