import { stripVTControlCharacters } from 'node:util';

/** Text from a file, a test or a model, made unable to steer a terminal or reorder a page. Line breaks and tabs stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}

/** With thousands set apart. `toLocaleString` would load locale data, which takes longer than most commands. */
export function numberText(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function countText(count: number, one: string, many = `${one}s`): string {
  return `${numberText(count)} ${count === 1 ? one : many}`;
}

/** The first few, and how many more there are. */
export function listText(items: string[], most = 3): string {
  const more = items.length - most;
  return more > 0 ? `${items.slice(0, most).join(', ')} and ${numberText(more)} more` : items.join(', ');
}

export function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** Any text as one line of at most this many characters. */
export function oneLine(text: string, most = 200): string {
  const characters = Array.from(
    text
      .trimStart()
      .slice(0, most * 8)
      .replace(/\s+/g, ' ')
      .trimEnd(),
  );
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : characters.join('');
}

/** Texts in order. Lists may nest, and what is `false` or undefined is left out. */
export type Parts = string | false | undefined | Parts[];

export function flatten(parts: Parts): string[] {
  return Array.isArray(parts) ? parts.flatMap(flatten) : typeof parts === 'string' ? [parts] : [];
}

/** The parts that are there, a line each. */
export function stacked(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}

/** Each line with its line break. The last may have none. */
export function wholeLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** How many items two sequences share at their start, and how many of the rest at their end. */
export function sharedEnds(a: string | string[], b: string | string[]): [head: number, tail: number] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

export const hasLetterOrDigit = (text: string) => /[\p{L}\p{N}]/u.test(text);
