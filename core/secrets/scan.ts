import { patternSpans } from './patterns';
import { type SecretSpan, merged } from './span';

/** Every rule needs a long run of key characters or a URL with a password, so most texts never load the rules. */
const COULD_HOLD_ONE = /[\w+/-]{20}|:\/\/[^\s@]{3,400}@/;

/** Colour codes and written-out line breaks end in a letter, which would hide the start of a key after them. */
// oxlint-disable-next-line no-control-regex
const ENDS_IN_A_LETTER = /\u001b\[[\d;]{0,20}m|\\[nrt]/g;

let secretlint: Promise<typeof import('./secretlint')> | undefined;

/** Where a text holds something shaped like a credential, in order. */
export async function secretSpans(text: string): Promise<SecretSpan[]> {
  if (!COULD_HOLD_ONE.test(text)) return [];
  const { secretlintSpans } = await (secretlint ??= import('./secretlint'));
  const spaced = text.replace(ENDS_IN_A_LETTER, (found) => ' '.repeat(found.length));
  return merged([...patternSpans(spaced), ...secretlintSpans(spaced)]);
}

/** The kind and the 1-based line of each secret, never the secret itself. */
export async function findSecrets(text: string): Promise<{ rule: string; line: number }[]> {
  return linesOf(text, await secretSpans(text));
}

export function linesOf(text: string, spans: SecretSpan[]): { rule: string; line: number }[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return spans.map(({ rule, start }) => {
    for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf('\n', lineEnd + 1)) line++;
    return { rule, line };
  });
}
