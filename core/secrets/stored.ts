// Settings are stored without their credentials, which are taken from the project again when a run goes on.
import { mapTexts } from '../map-texts';
import { REDACTED } from './mask';
import type { Redact } from './redact';

/** A word, or what stands before a closing quote. */
const CREDENTIAL = `(?:\\S+|[^"'\\n]+(?=["']))`;

function textsOf(data: unknown): string[] {
  const texts: string[] = [];
  mapTexts(data, (text) => String(texts.push(text)));
  return texts;
}

/** A text that a credential was taken out of. */
export const incompleteIn = (data: unknown) => textsOf(data).find((text) => text.includes(REDACTED));

export async function withCredentialsHidden<Data>(data: Data, hide: Redact): Promise<Data> {
  const texts = textsOf(data);
  const all = texts.join('\n');
  if ((await hide(all)) === all) return data;
  const hidden = new Map(await Promise.all(texts.map(async (text) => [text, await hide(text)] as const)));
  return mapTexts(data, (text) => hidden.get(text) ?? text);
}

/** Takes each text from the same place in `source`, if it differs from the stored one in nothing but credentials. */
export function withCredentialsFrom<Data>(stored: Data, source: unknown): Data {
  if (typeof stored === 'string' && typeof source === 'string') {
    const pattern = stored
      .split(REDACTED)
      .map((part) => part.replace(/\W/g, '\\$&'))
      .join(CREDENTIAL);
    return new RegExp(`^${pattern}$`).test(source) ? (source as Data) : stored;
  }
  if (typeof stored !== 'object' || typeof source !== 'object' || !stored || !source) return stored;
  const others = new Map(Object.entries(source));
  const entries = Object.entries(stored).map(([key, item]): [string, unknown] => [
    key,
    withCredentialsFrom(item, others.get(key)),
  ]);
  // One Cog's credential must not go to another that has taken its place.
  if (new Map(entries).get('id') !== others.get('id')) return stored;
  return (Array.isArray(stored) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as Data;
}
