// Settings are stored without their credentials, which are taken from the project again when a run goes on.
import { mapTexts } from '../map-texts';
import { REDACTED } from './mask';
import type { Redact } from './redact';

/** Each text of this plain data that holds a credential, and how it reads without. */
async function hiddenTexts(data: unknown, hide: Redact): Promise<Map<string, string>> {
  const texts = textsOf(data);
  const all = texts.join('\n');
  if ((await hide(all)) === all) return new Map();
  return new Map(await Promise.all(texts.map(async (text) => [text, await hide(text)] as const)));
}

function textsOf(data: unknown): string[] {
  const texts: string[] = [];
  mapTexts(data, (text) => String(texts.push(text)));
  return texts;
}

/** A text that a credential was taken out of. */
export const incompleteIn = (data: unknown) => textsOf(data).find((text) => text.includes(REDACTED));

export async function withCredentialsHidden<Data>(data: Data, hide: Redact): Promise<Data> {
  const hidden = await hiddenTexts(data, hide);
  return mapTexts(data, (text) => hidden.get(text) ?? text);
}

/** Puts back each text of `source` that differs from a stored one in nothing but credentials. */
export async function withCredentialsFrom<Data>(stored: Data, source: unknown, hide: Redact): Promise<Data> {
  const plain = new Map([...(await hiddenTexts(source, hide))].map(([text, hidden]) => [hidden, text]));
  return mapTexts(stored, (text) => plain.get(text) ?? text);
}
