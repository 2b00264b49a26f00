import { secretSpans } from './scan';
import { type Span, merged, occurrences } from './span';

export const REDACTED = '[redacted]';

/** Local servers take any word as a key, and hiding `x` or `none` everywhere would garble a record. */
const SHORTEST_VALUE = 6;

export interface Hidden {
  /** Known secrets, such as the Cogs' keys. */
  values: string[];
  /** Globs for the names of keys whose values are hidden. */
  names: string[];
  /** A project: the values in its `.env` files are secrets too. */
  root?: string;
}

/** A value as it stands in plain text, in JSON and in a URL. */
function spellings(value: string): string[] {
  const wellFormed = Buffer.from(value).toString();
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(wellFormed)];
}

async function knownSpans({ values, names, root }: Hidden): Promise<(text: string) => Span[]> {
  const inFiles = root === undefined ? [] : (await import('./env-files')).envSecrets(root);
  const named = names.length > 0 ? (await import('./named-values')).namedValues(names) : () => [];
  const secrets = [...values, ...inFiles.map(({ value }) => value)].map((value) => value.trim());
  const known = [...new Set(secrets.filter(({ length }) => length >= SHORTEST_VALUE).flatMap(spellings))];
  return (text) => known.flatMap((value) => occurrences(text, value)).concat(named(text));
}

/** Line breaks and a diff's signs stay, so that a hunk still has the lines that its header counts. */
function blanked(secret: string): string {
  return REDACTED + (secret.match(/\n[-+ ]?/g) ?? []).map((start) => start + REDACTED).join('');
}

/** Makes a function that hides secrets in a text. Nothing is loaded or read until its first call. */
export function createRedactor(hidden: Hidden): (text: string) => Promise<string> {
  let known: ReturnType<typeof knownSpans> | undefined;
  return async (text) => {
    const spans = (await (known ??= knownSpans(hidden)))(text).concat(await secretSpans(text));
    let result = '';
    let at = 0;
    for (const { start, end } of merged(spans)) {
      result += text.slice(at, start) + blanked(text.slice(start, end));
      at = end;
    }
    return result + text.slice(at);
  };
}
