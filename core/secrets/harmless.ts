// Values that look generated and stand where a credential would, but open nothing.
import { looksRandom, seemsMadeUp } from './looks';

/** A password's hash, as crypt, Django, Werkzeug and LDAP write it, or a digest that names its algorithm. */
const HASH = /^(?:\$[\w-]{1,16}\$|\{\w+\}|(?:pbkdf2\w*|argon2\w*|[bs]crypt\w*|sha\d+|md5)[$:=-])/i;
/** The starts of the examples in the RFCs on OAuth and UUIDs, and of the UUIDs that manuals repeat. */
const PUBLISHED = /^(?:2YotnFZF|tGzv3JOk|mF_9\.B5f|7Fjfp0ZB|SlAV32hk|f81d4fae-|123e4567-|550e8400-)/;

function decoded(value: string): string | undefined {
  const text = Buffer.from(value, 'base64').toString();
  return /^[\s -~]+$/.test(text) ? text : undefined;
}

/** Claims that say whose a token is, or what it allows. */
const GRANTS = /\d|sub|iss|aud|id"|user|name|mail|role|scope|admin|key|account/i;

/** A JSON web token that has run out, grants nothing, or is a manual's. */
function isSampleToken(value: string): boolean {
  const claims = value.startsWith('eyJ') && decoded(value.split('.')[1] ?? '');
  if (!claims) return false;
  const expires = /"exp": ?(\d+)/.exec(claims)?.[1];
  return Number(expires) * 1000 < Date.now() || !GRANTS.test(claims) || /John Doe|"1234567890"/.test(claims);
}

export function isHarmless(value: string): boolean {
  const plain = /^[\w+/-]+=*$/.test(value) ? decoded(value) : undefined;
  const isTyped = plain !== undefined && (seemsMadeUp(plain) || !looksRandom(plain));
  return !looksRandom(value) || isTyped || HASH.test(value) || PUBLISHED.test(value) || isSampleToken(value);
}
