import { isTestFile } from '../testing/paths';
import { languageOf } from './languages';
import type { Digests } from './digests';
import { identifiersOf, rarity, wordsOf } from './words';

export interface Ranked {
  path: string;
  /** How well the file itself fits the goal; 0 when it shares nothing with it. */
  fit: number;
  score: number;
}

const MAX_TERMS = 100;
const ASIDE = /(?:^|\/)(?:examples?|docs?|bench(?:es|marks?)?|fixtures|vendor|third_party|node_modules)\//;

/** Every file, the most useful for the goal first: by the rare words that they share. */
export function rankFiles(digests: Digests, goal: string): Ranked[] {
  const fits = fitsOf(digests, goal);
  return digests.paths
    .map((path, at) => ({ path, fit: fits[at] ?? 0, score: ((fits[at] ?? 0) + 1) * standingOf(path) }))
    .sort((a, b) => b.score - a.score);
}

/** Tests, examples and documents are about the product, and less often what must change. */
export function standingOf(path: string): number {
  return (languageOf(path) ? 1 : 0.5) * (isTestFile(path) ? 0.6 : 1) * (ASIDE.test(path) ? 0.5 : 1);
}

function fitsOf(digests: Digests, goal: string): number[] {
  const files = digests.paths.map((path) => {
    const { words = '', declared = '' } = digests.digestOf(path) ?? {};
    const name = path.slice(path.lastIndexOf('/') + 1);
    const isNamed = name.includes('.') && goal.includes(name);
    const fit = isNamed ? (goal.includes(path) ? 100 : 20) : 0;
    return { words, declared, lowerPath: path.toLowerCase(), lowerDeclared: declared.toLowerCase(), fit };
  });
  const usualLength = files.reduce((sum, file) => sum + file.words.length, 1) / files.length;
  for (const word of wordsOf(goal).slice(0, MAX_TERMS)) {
    const spaced = ` ${word} `;
    const inPath = new RegExp(word.length > 3 ? word : `(?<![a-z])${word}s?(?![a-z])`);
    const holders = files.filter((file) => file.words.includes(spaced) || inPath.test(file.lowerPath));
    const weight = rarity(holders.length, files.length);
    for (const file of holders) {
      // A long file holds many words by chance.
      const inText = 1 / (0.7 + (0.3 * file.words.length) / usualLength) ** 0.5;
      file.fit +=
        weight *
        (inText * (file.lowerDeclared.includes(word) ? 2 : 1) + (inPath.test(file.lowerPath) ? 2 : 0));
    }
  }
  for (const identifier of [...identifiersOf(goal)]
    .filter((word) => word.length > 2)
    .slice(0, 2 * MAX_TERMS)) {
    const holders = files.filter((file) => file.declared.includes(` ${identifier} `));
    const isSurelyCode = /.[A-Z_]/.test(identifier);
    for (const file of holders) file.fit += rarity(holders.length, files.length) * (isSurelyCode ? 3 : 0.5);
  }
  return files.map((file) => file.fit);
}
