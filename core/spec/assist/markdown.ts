const LONGEST = 1000;

/** Text from a spec, as one paragraph of Markdown that shows that text and does nothing else. */
export function literal(text: string): string {
  const short = text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
  return short
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim()
    .replace(
      /[\\`*[\]<>#|~&!$@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/giu,
      '\\$&',
    );
}

/** A name from a spec, as code where that is safe. */
export function name(text: string): string {
  return /^[^`\s\p{C}]+$/u.test(text) ? `\`${text}\`` : literal(text);
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
