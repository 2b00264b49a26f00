// Secrets that have no shape of their own, and are known by what stands around them.
import {
  isLocation,
  isPlaceholder,
  looksGenerated,
  looksRandom,
  namesCredential,
  seemsMadeUp,
} from './looks';
import { namedValues } from './named-values';
import type { SecretSpan } from './span';

type Certainty = SecretSpan['certainty'] | undefined;
type Parts = Record<string, string>;

const LOCAL_HOST =
  /^(?:[^.]*|127\.0\.0\.1|0\.0\.0\.0|(?:.*\.)?(?:example\.\w+|example|test|invalid|localhost))$/;
/** Words and names: a label, a field or a variable that a credential is kept in. */
const WORDS = /^[\p{L}\p{M}_.:-]+$/u;
const HINTS_AT_A_CREDENTIAL = /key|token|secret|pass|pw|auth|cred|salt|pat|jwt|cookie/i;

const byRandomness = (value: string): Certainty => (looksGenerated(value) ? 'likely' : 'possible');

function ofUrlPassword({ value = '', user, host = '' }: Parts): Certainty {
  if (value === user) return undefined;
  // `postgres://app:app1@localhost` is a test's set-up.
  if (LOCAL_HOST.test(host)) return value.length < 6 ? undefined : byRandomness(value);
  if (looksRandom(value)) return 'certain';
  return value.length >= 8 ? 'likely' : 'possible';
}

function ofNamed(name: string, value: string, quoted: boolean): Certainty {
  const credential = namesCredential(name);
  if (!credential || value.length < 6 || isLocation(value) || /\\[dsw]|^\^/.test(value)) return undefined;
  if (/\s/.test(value)) return /passphrase$/i.test(name) && quoted ? 'possible' : undefined;
  if (looksGenerated(value)) return credential === 'yes' || /token$/i.test(name) ? 'likely' : 'possible';
  if (credential === 'maybe') return value.length >= 12 && looksRandom(value) ? 'possible' : undefined;
  if (!quoted && /^[a-z_]\w*(?:\.\w+)+$|^[a-z_]+\d?$/i.test(value) && /[a-z]/.test(name)) return undefined;
  return !WORDS.test(value) || /^[a-z-]+$/.test(value) || looksRandom(value) ? 'possible' : undefined;
}

const RULES: [rule: string, pattern: RegExp, certainty: (parts: Parts) => Certainty][] = [
  [
    'a password in a URL',
    /:\/\/(?<user>[^\s:/"'`]{0,100}):(?<value>[^\s/"'`]{3,300})@(?<host>[\w.-]*)/dg,
    ofUrlPassword,
  ],
  [
    'a token in a URL',
    /:\/\/(?<value>[\w-]{16,300})@/dg,
    ({ value = '' }) => (looksGenerated(value) ? 'possible' : undefined),
  ],
  [
    'a bearer token',
    /\b(?:[Bb]earer|[Aa]uthorization\W{1,6}(?:[Tt]oken|Bot|ApiKey)) (?<value>[\w.~+/-]{8,4096}=*)/dg,
    ({ value = '' }) => (/\d/.test(value) || looksRandom(value) ? byRandomness(value) : undefined),
  ],
  [
    'basic authentication',
    /\b[Bb]asic (?<value>[A-Za-z\d+/]{8,1000}=*)/dg,
    ({ value = '' }) => {
      const password = /^[ -9;-~]*:([ -~]*)$/.exec(Buffer.from(value, 'base64').toString())?.[1];
      return password === undefined ? undefined : byRandomness(password);
    },
  ],
  [
    'a JSON web token',
    /(?<![\w-])(?<value>eyJ[\w-]{8,4096}\.[\w-]{8,8192}\.[\w-]{16,2048})/dg,
    () => 'likely',
  ],
  [
    'the value of an option',
    /(?<![\w-])--(?<name>[\w-]{2,40}) ["']?(?<value>[^\s"'`-][^\s"'`]{5,300})/dg,
    ({ name = '', value = '' }) => ofNamed(name, value, false),
  ],
  [
    'a password in a command',
    /\b(?:curl\b.{0,300}? (?:-u|--user) ["']?[^\s:]{0,100}:|mysql\w*\b.{0,300}? -p["']?)(?<value>[^\s"'`]{6,300})/dg,
    ({ value = '' }) => byRandomness(value),
  ],
];

export function surroundedSpans(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const add = (rule: string, [start, end]: [number, number], judged: Certainty) => {
    const value = text.slice(start, end);
    if (judged && !isPlaceholder(value))
      spans.push({ rule, start, end, certainty: seemsMadeUp(value) ? 'possible' : judged });
  };
  for (const [rule, pattern, certainty] of RULES) {
    for (const { groups = {}, indices } of text.matchAll(pattern))
      if (indices?.groups?.value) add(rule, indices.groups.value, certainty(groups));
  }
  const isNamed = (name: string) => HINTS_AT_A_CREDENTIAL.test(name) && namesCredential(name) !== undefined;
  for (const { name, start, end, quoted } of namedValues(text, isNamed))
    add(`the value of ${name}`, [start, end], ofNamed(name, text.slice(start, end), quoted));
  return spans;
}
