import { once, oncePer } from '../remember';
import { Copies } from './copies';
import type { Sources } from './known';
import { looksRandom } from './looks';
import { MASK, type Masked, REDACTED, type SourceFile, masked } from './mask';
import { namedValues } from './named-values';
import { secretSpans } from './scan';
import { type Span, replaced } from './span';

export type Redact = (text: string) => Promise<string>;

export interface Redactor {
  /** Hides every secret, and the values that a Track names. */
  redact: Redact;
  /**
   * For a text that must keep its meaning, such as a goal or a test's name. It spares what only a Track names, and
   * gives the same result throughout a run.
   */
  hideCredentials: Redact;
  /** Masks the secrets in files that a model is to see. From then on, `redact` knows their values too. */
  mask: <File extends SourceFile>(files: File[]) => Promise<(File & Masked)[]>;
  /** Learns the secrets of the project's source and ignored files that a run of the tests printed. */
  trace: (output: string) => Promise<void>;
}

/**
 * At most this many secrets of one text are also looked for elsewhere. Any others are hidden only where they were
 * found.
 */
const MOST_REPEATED = 200;

/** Whether a key's name matches one of the globs, in any letter case. */
async function matcherOf(globs: string[]): Promise<(key: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const matcher = (dotted: boolean) =>
    picomatch(
      globs.filter((glob) => glob !== '' && glob.includes('.') === dotted),
      { nocase: true, nonegate: true },
    );
  const [matchesPath, matchesName] = [matcher(true), matcher(false)];
  // The key of `token.type = 'word'` is `type`, unless a glob spells out the dot.
  return (key) => matchesName(key.slice(key.lastIndexOf('.') + 1)) || matchesPath(key);
}

function without(text: string, spans: Span[]): string {
  return replaced(text, spans, ({ start, end }) => {
    const secret = text.slice(start, end);
    if (secret.replace(MASK, '') === '') return secret;
    // Line breaks and a diff's signs stay, so that a hunk still has the lines that its header counts.
    return REDACTED + (secret.match(/\n[-+ ]?/g) ?? []).map((sign) => sign + REDACTED).join('');
  });
}

/** The found values that look random, and so can be hidden wherever else they occur. */
function distinctive(text: string, spans: Span[]): { value: string }[] {
  return spans
    .slice(0, MOST_REPEATED)
    .map(({ start, end }) => ({ value: text.slice(start, end) }))
    .filter(({ value }) => !value.includes('\n') && looksRandom(value));
}

/** Hides secrets wherever text leaves the project. `names` are a Track's globs. Nothing is read until the first call. */
export function createRedactor(sources: Sources, names: string[] = []): Redactor {
  const known = once(async () => new Copies(await (await import('./known')).knownSecrets(sources)));
  const nameMatcher = once(() => matcherOf(names));
  const seenInFiles = new Copies();
  const learnIgnored = oncePer(async (root: string) => {
    for (const value of await (await import('./ignored')).ignoredSecrets(root)) seenInFiles.add({ value });
  });

  const find = async (text: string, seen: Copies): Promise<Span[]> => {
    const found = await secretSpans(text);
    for (const secret of distinctive(text, found)) seen.add(secret);
    return [...found, ...(await known()).in(text)];
  };
  const credentials = async (text: string) => {
    const seen = new Copies();
    return (await find(text, seen)).concat(seen.in(text));
  };
  return {
    async redact(text) {
      const named = names.length > 0 ? namedValues(text, await nameMatcher()) : [];
      return without(text, (await credentials(text)).concat(seenInFiles.in(text), named));
    },
    hideCredentials: async (text) => without(text, await credentials(text)),
    async trace(output) {
      if (sources.root === undefined) return;
      await learnIgnored(sources.root);
      const { filesEchoedIn } = await import('./trace');
      for (const { text } of await filesEchoedIn(sources.root, output)) await find(text, seenInFiles);
    },
    async mask(files) {
      const found = await Promise.all(files.map(({ text }) => find(text, seenInFiles)));
      return files.map((file, at) => ({
        ...file,
        ...masked(file, [...(found[at] ?? []), ...seenInFiles.in(file.text)]),
      }));
    },
  };
}
