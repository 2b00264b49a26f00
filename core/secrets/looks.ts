// What the look of a name or a value says about whether it is a secret.

const DESCRIBES =
  /_(?:ur[il]|endpoint|file|path|dir|sock|host|port|id|name|user|username|type|kind|mode|field|label|header|param|prefix|pattern|regex|format|length|size|ttl|env|var|ref|arn|version|algorithm|error|message)s?$|public|publishable/;
const CREDENTIAL =
  /(?:pass(?:word|wd|phrase)|secret|(?:^|_)(?:pw|pass)|_pwd|(?:api|access|private|secret|auth|app|signing|encryption|master|license)_?key|(?:api|access|auth|refresh|bearer|bot|secret|session)_?token)(?:_(?:base|value|prod|production|live|dev|staging|test|old|new|v?\d+))*$/;
const MAYBE_CREDENTIAL =
  /(?:^|_)(?:tokens?|auth|authorization|credentials?|creds|salt|pat|jwt|cookie|secrets?|passwords?)(?:_|$)|._keys?(?:_|$)/;

/** `DB_PASSWORD` and `apiKey` name a credential. `token` and `CACHE_KEY` may, and `PASSWORD_FILE` does not. */
export function namesCredential(name: string): 'yes' | 'maybe' | undefined {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[\W_]+/g, '_').toLowerCase();
  if (DESCRIBES.test(words)) return undefined;
  if (CREDENTIAL.test(words)) return 'yes';
  return MAYBE_CREDENTIAL.test(words) ? 'maybe' : undefined;
}

/** Without what a person types to fill a space: `xxxx`, `1234`, `abcd`. */
function withoutFiller(value: string): string {
  const step = (at: number) => value.charCodeAt(at + 1) - value.charCodeAt(at);
  const startsRun = (at: number) => [0, 1].some((by) => step(at) === by && step(at + 1) === by);
  return value.replace(/[a-z\d]/gi, (one, at: number) => ([at - 2, at - 1, at].some(startsRun) ? ' ' : one));
}

/** How often a value changes between digits and scraps of letters, as words seldom do and random text does often. */
function jumps(value: string): number {
  const runs = withoutFiller(value.slice(0, 400)).match(/[a-z\d]+/gi) ?? [];
  const isWord = (piece: string) => /^\D{3}/.test(piece) && /[aeiouy]/i.test(piece);
  return runs.flatMap((run) => {
    const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
    return pieces.slice(1).filter((piece, at) => !isWord(piece) || !isWord(pieces[at] ?? ''));
  }).length;
}

export const looksRandom = (value: string) => jumps(value) >= 4;

/** Random, or a mix of letters and digits, as no plain word or number is. */
export const looksOdd = (value: string) =>
  looksRandom(value) || (/\d/.test(value) && /[a-z]{2}/i.test(value));

/** Long and random enough for a generator to have made it. */
export const looksGenerated = (value: string) => value.length >= 16 && jumps(value) >= 7;

const TEMPLATE =
  /^(?:<.*>|\[.*\]|\{.*\}|%\w+%|%\(?\w*\)?[a-z]|\$[A-Z_a-z]+|\$[A-Z_\d]+|\$\(.*|__\w+__|[\W_]*)$|[$#]\{|\{\{|\[redacted|\*{3}/;
const COMMON =
  /^(?:pass(?:word|wd|phrase)?|secret|token|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|elastic|(?:minio)?admin|root|guest|user(?:name)?|default|development|production|local(?:host)?|docker|bearer|string|true|false|null|none|undefined|enabled|disabled|required|optional|include|hidden|unknown|lm-studio|ollama)$/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|my|put|insert|enter|replace|here|todo|some|not|foo|bar|baz|demo|mock)(?:[^a-z]|$)|test|fake|dummy|sample|example|placeholder|change.?(?:me|this)|redacted|password|secret|token|x{4}/i;

/** It marks where a secret goes, or is too common to be one: `<password>`, `your-key-here`, `postgres`. */
export function isPlaceholder(value: string): boolean {
  if (TEMPLATE.test(value) || COMMON.test(value)) return true;
  return !looksRandom(value) && (/(.)\1{5}/.test(value) || (STAND_IN.test(value) && !/\d/.test(value)));
}

/**
 * Whether a value looks typed as an example. Such a value stops no change, but is hidden unless it is a placeholder.
 */
export function seemsMadeUp(value: string): boolean {
  if (isPlaceholder(value) || /example|x{8}|\.{3}|…/i.test(value)) return true;
  const typed = withoutFiller(value).replaceAll(' ', '').length < value.length / 2;
  return typed || (STAND_IN.test(value) && !looksRandom(value));
}

/** An address or a path says where a secret is. A key in base64 can start with a slash too. */
export function isLocation(value: string): boolean {
  if (/^(?:[\w+]+:\/\/|[A-Z]:\\|[.~]+\/)/.test(value)) return true;
  return value.startsWith('/')
    ? /[._-]/.test(value) || !looksRandom(value)
    : /^[\w./-]+\.(?:pem|key|json|txt|ya?ml|html?|[jt]s|py)$/.test(value);
}
