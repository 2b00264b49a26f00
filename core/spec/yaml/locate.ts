import type { Scalar, Span } from './tree';

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])/y;
/** Escapes that stand for white space, or for nothing. */
const BLANK_ESCAPE = /^\\(?:[\snrtvfLP_]|(?:x|u00|U000000)(?:0[9a-d]|20|a0))$/i;

/**
 * Maps spans of a scalar's content to the file. Quoting and folding change only white space and escapes, so
 * the other characters of the two can be paired off in order.
 */
export function locator(text: string, scalar: Scalar): (span: Span) => Span {
  if (scalar.style === 'plain' && scalar.end - scalar.start === scalar.text.length) {
    return ({ start, end }) => ({ start: scalar.start + start, end: scalar.start + end });
  }
  const written = writtenCharacters(text, scalar);
  const places = new Map<number, Span>();
  for (const { index } of scalar.text.matchAll(/\S/g)) places.set(index, written[places.size] ?? scalar);
  return ({ start, end }) => ({
    start: (places.get(start) ?? scalar).start,
    end: (places.get(end - 1) ?? scalar).end,
  });
}

function writtenCharacters(text: string, { style, start, end }: Scalar): Span[] {
  const quote = style === 'single' || style === 'double' ? 1 : 0;
  const from = style === 'block' ? lineEnd(text, start) : start + quote;
  const spans: Span[] = [];
  for (let at = from; at < end - quote;) {
    let unit = text.charAt(at);
    if (style === 'single' && unit === "'") unit = "''";
    if (style === 'double' && unit === '\\') {
      ESCAPE.lastIndex = at;
      unit = ESCAPE.exec(text)?.[0] ?? unit;
    }
    if (/\S/.test(unit) && !BLANK_ESCAPE.test(unit)) spans.push({ start: at, end: at + unit.length });
    at += unit.length;
  }
  return spans;
}

export function lineStart(text: string, offset: number): number {
  let at = offset;
  while (at > 0 && !'\r\n\ufeff'.includes(text.charAt(at - 1))) at--;
  return at;
}

export function lineEnd(text: string, offset: number): number {
  let at = offset;
  while (at < text.length && !'\r\n'.includes(text.charAt(at))) at++;
  return at;
}
