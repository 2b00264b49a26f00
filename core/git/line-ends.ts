import { algorithmOf, hashOf } from './hash';

/** The bytes with `\n` for each `\r\n`, if that is how git came to give them this hash. */
export function convertedTo(hash: string, bytes: Buffer): Buffer | undefined {
  if (!bytes.includes('\r\n')) return undefined;
  const converted = Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  return hashOf(converted, algorithmOf(hash)) === hash ? converted : undefined;
}
