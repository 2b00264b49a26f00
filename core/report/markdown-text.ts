import { plain } from '../text';

const ENTITIES: Record<string, string> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

/** Outside text as one line that makes no markup, link, mention or formula, in a table cell too. */
export function escaped(text: string): string {
  return plain(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(
      /[<>&\\`*[\]|~#$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+](?!\d)|^=|(?<=^\d+)[.)](?!\d)/gi,
      (mark) => ENTITIES[mark] ?? `\\${mark}`,
    );
}

/** The fence is longer than any run of backticks inside, so nothing inside can close it. */
export function fenced(text: string, language = 'text'): string {
  const shown = plain(text);
  const longest = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${shown}\n${fence}`;
}
