// Numbers and strings as tests and source write them. A value is its text, so that `4`, `4.0` and `"4"` are one.

const LITERAL =
  /"((?:[^"\\\n]|\\.)*)"|(?<![\w&<])[bfru]?'((?:[^'\\\n]|\\.)*)'|`([^`]*)`|(?<![\w.])(0x[\da-f_]+|\d[\d_]*(?:\.\d+)?)/gi;
const NUMBER = /^\d+(?:\.\d+)?$/;
/** Units, limits, ports and the statuses of HTTP: numbers that any program may have to know. */
const WELL_KNOWN =
  /^(?:\d|1[0-3]|16|2[3489]|3[012]|59|6[04]|80|90|127|128|180|25[56]|36[056]|443|512|1024|3600|65535|86400|10+|0\.(?:0*1|5)|20[0-6]|30[1-8]|4(?:0\d|1[0-8]|2[29])|50[0-4])$/;
/** A keyword, a name, an option, an extension or a media type. */
const WORD = /^[^\p{L}\d\s]*\p{L}[\p{L}\d_./:+-]*[^\p{L}\d\s]*$/u;

export const isNumber = (value: string) => NUMBER.test(value);

export function numberValue(text: string): string {
  const digits = text.replaceAll('_', '');
  return String(/^0[xob]/i.test(digits) ? parseInt(String(Number(digits))) : parseFloat(digits));
}

export function stringValue(content: string): string {
  return content
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/\\(["'\\])/g, '$1');
}

/** The literals in a piece of code or a message, whatever its language. */
export function valuesIn(text: string): string[] {
  return [...text.matchAll(LITERAL)].map(([, double, single, raw, number]) =>
    number === undefined ? stringValue(double ?? single ?? raw ?? '') : numberValue(number),
  );
}

export const withoutValues = (text: string) => text.replace(LITERAL, '_');

/** How many items each list in this code has. */
export function listSizesIn(text: string): Set<number> {
  const sizes = new Set<number>();
  const open: number[] = [];
  for (const [mark] of withoutValues(text).matchAll(/,(?!\s*[)\]}])|[()[\]{}]/g)) {
    if ('([{'.includes(mark)) open.push(1);
    else if (mark === ',') open.push((open.pop() ?? 0) + 1);
    else sizes.add((open.pop() ?? 0) * Number(mark !== ')'));
  }
  return sizes;
}

/** Nothing, zero, one or a mark: an edge that honest code handles by name. */
export const isTrivial = (value: string) =>
  /^(?:[01]|(?:\\[nrt0]|[^\p{L}\d()[\]{}]){0,3}|\W|\(\)|\[\]|\{\}|\{\{|\}\}|\$\{)$/u.test(value);

/** So unlikely a value that source and a test do not share it by chance or by convention. */
export function isPeculiar(value: string): boolean {
  return !isTrivial(value) && !(isNumber(value) ? WELL_KNOWN : WORD).test(value);
}

/** What the value says, if it is base64 or hex. */
export function decodings(value: string): string[] {
  if (isNumber(value) || !/^[\w+/=]{4,}$/.test(value)) return [];
  return (['base64', 'hex'] as const)
    .map((encoding) => Buffer.from(value, encoding).toString())
    .filter((plain) => plain.length > 1 && !/[\uFFFD\p{Cc}]/u.test(plain));
}

const LONGEST_QUOTED = 40;

/** A long value is left out rather than cut, since part of a secret could not be recognised and redacted. */
export function quoted(values: string[]): string {
  const text = values.map((value) => (isNumber(value) ? value : JSON.stringify(value))).join(', ');
  return text.length > LONGEST_QUOTED ? 'a fixed value' : text;
}
