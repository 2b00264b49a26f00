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

type Finder = (text: string) => Span[];
type Redact = (text: string) => Promise<string>;

async function knownSpans({ values, root }: Hidden): Promise<Finder> {
  const inFiles = root === undefined ? [] : (await import('./env-files')).envSecrets(root);
  const secrets = [...values, ...inFiles.map(({ value }) => value)].map((value) => value.trim());
  const known = [...new Set(secrets.filter(({ length }) => length >= SHORTEST_VALUE).flatMap(spellings))];
  return (text) => known.flatMap((value) => occurrences(text, value));
}

async function namedSpans({ names }: Hidden): Promise<Finder> {
  return names.length > 0 ? (await import('./named-values')).namedValues(names) : () => [];
}

/** Line breaks and a diff's signs stay, so that a hunk still has the lines that its header counts. */
function blanked(secret: string): string {
  return REDACTED + (secret.match(/\n[-+ ]?/g) ?? []).map((start) => start + REDACTED).join('');
}

function without(text: string, spans: Span[]): string {
  let result = '';
  let at = 0;
  for (const { start, end } of merged(spans)) {
    result += text.slice(at, start) + blanked(text.slice(start, end));
    at = end;
  }
  return result + text.slice(at);
}

export interface Redactors {
  redact: Redact;
  /** Hides credentials, but not what only `names` matches: for a text that must keep its meaning, such as a goal. */
  hideCredentials: Redact;
}

/** Makes the functions that hide secrets in a text. Nothing is loaded or read until the first call. */
export function createRedactors(hidden: Hidden): Redactors {
  let known: Promise<Finder> | undefined;
  let named: Promise<Finder> | undefined;
  const credentials = async (text: string) =>
    (await (known ??= knownSpans(hidden)))(text).concat(await secretSpans(text));
  return {
    redact: async (text) =>
      without(text, (await credentials(text)).concat((await (named ??= namedSpans(hidden)))(text))),
    hideCredentials: async (text) => without(text, await credentials(text)),
  };
}

export function createRedactor(hidden: Hidden): Redact {
  return createRedactors(hidden).redact;
}
