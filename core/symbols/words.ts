// The words of a text, and how well texts fit a query by the words that they share with it.

const WORD = /[A-Z]?[a-z]{2,30}|[A-Z]{2,30}(?![a-z])|[\u00c0-\u1fff]{3,30}|[\u3040-\ud7af]{2}/g;
const DECLARATION =
  /\b(?:function\*?|class|interface|enum|struct|trait|record|type|def|fn|fun|module|func(?: \([^)\n]{0,80}\))?) +([\w$]+)|^(?:export |pub )?(?:const|let|var|static) +(?![\w *]{1,80}\()([\w$]+)|^(?:module\.)?exports\.([\w$]+)|^[ \t]{0,8}(?:[\w<>[\],.?]{1,60} ){0,6}([\w$]{1,80})\([^;\n]{0,200}\{\r?$/;
const COMMON = new Set(
  'the an and or of to in on for with that this it is are be as at by from when should must not no so we make add fix use new all if into has have can do'.split(
    ' ',
  ),
);

/** Takes `totals`, `totalled` and `total` for one word, near enough. */
function stem(word: string): string {
  const lower = word.toLowerCase();
  return lower.length > 4 ? lower.replace(/(?:ing|ed|es|(?<!s)s|e)$/, '') : lower;
}

/** The different words of a text, with `taxRate` and `tax_rate` split up. */
export function wordsOf(text: string): string[] {
  const words = new Set<string>();
  for (const word of new Set(text.match(WORD))) words.add(stem(word));
  return [...words].filter((word) => !COMMON.has(word));
}

/** Terms, each with a count or a weight. */
export type Terms = Map<string, number>;

/** How often each word comes in a text. Two words in a row count as a term too. */
export function termsOf(text: string): Terms {
  const terms = new Map<string, number>();
  for (const line of text.split('\n')) {
    const words = (line.match(WORD) ?? []).map(stem);
    for (const [at, word] of words.entries()) {
      if (!COMMON.has(word)) terms.set(word, (terms.get(word) ?? 0) + 1);
      if (at > 0) terms.set(`${words[at - 1]} ${word}`, 1);
    }
  }
  return terms;
}

/** Each term of some texts, weighted by the share of them that hold it. */
export function queryOf(texts: string[]): Terms {
  const shares: Terms = new Map();
  for (const term of texts.flatMap((text) => [...termsOf(text).keys()]))
    shares.set(term, (shares.get(term) ?? 0) + 1 / texts.length);
  return shares;
}

/** How well each text's terms fit the query, by BM25, scaled so that the best is a little below 1. */
export function fitsOf(query: Terms, texts: Terms[]): number[] {
  const shared = texts.map((terms) => [...terms].filter(([term]) => query.has(term)));
  const holders = new Map<string, number>();
  for (const [term] of shared.flat()) holders.set(term, (holders.get(term) ?? 0) + 1);
  const usual = texts.reduce((sum, { size }) => sum + size, 1) / texts.length;
  const fits = shared.map((terms, at) => {
    const damping = 0.6 + (0.6 * (texts[at]?.size ?? 0)) / usual;
    return terms.reduce((sum, [term, count]) => {
      const worth = rarity(holders.get(term) ?? 0, texts.length) * (term.includes(' ') ? 1 : 2);
      return sum + ((query.get(term) ?? 0) * worth * count) / (count + damping);
    }, 0);
  });
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  return fits.map((fit) => fit / (best + 1));
}

/** An extension is a word that the paths of all of a language's files share. */
export const withoutExtension = (path: string) => path.replace(/\.\w+$/, '');

/** The names in a text, to the letter. */
export function identifiersOf(text: string): Terms {
  return new Map(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu)?.map((name) => [name, 1]));
}

/** The name that a line seems to declare, in any language. */
export const declaredName = (line: string) => DECLARATION.exec(line)?.slice(1).find(Boolean);

/** The weight of a word that `holders` of `all` texts hold: the rarer, the greater. */
export const rarity = (holders: number, all: number) => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
