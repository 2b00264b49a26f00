// A quick lexical look at a text, good enough to choose which files are worth parsing.

const WORD = /[A-Z]?[a-z]{2,30}|[A-Z]{2,30}(?![a-z])|[\u00c0-\u1fff]{3,30}|[\u3040-\ud7af]{2}/g;
const DECLARATION =
  /\b(?:function\*?|class|interface|enum|struct|trait|record|type|def|fn|fun|module|func(?: \([^)\n]{0,80}\))?) +([\w$]+)|^(?:export |pub )?(?:const|let|var|static) +(?![\w *]{1,80}\()([\w$]+)|^(?:module\.)?exports\.([\w$]+)|^[ \t]{0,8}(?:[\w<>[\],.?]{1,60} ){0,6}([\w$]{1,80})\([^;\n]{0,200}\{\r?$/gm;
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

export function identifiersOf(text: string): Set<string> {
  return new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu));
}

/** Names that look declared, in any language. */
export function declaredNames(text: string): string[] {
  const names = new Set<string>();
  for (const match of text.matchAll(DECLARATION))
    names.add(match[1] ?? match[2] ?? match[3] ?? match[4] ?? '');
  return [...names];
}

/** What a word is worth that so many of all texts hold. */
export const rarity = (holders: number, all: number) => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
