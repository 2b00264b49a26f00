import { isTestFile } from '../testing/paths';
import type { Digests } from './digests';
import { languageOf } from './languages';
import { rarity, wordsOf } from './words';

const MAX_TERMS = 100;
/** A word in a file's path counts this much more than one in its text. */
const IN_PATH = 2;
/** The fit of a file that the goal names. */
const NAMED = 50;
const ASIDE = /(?:^|\/)(?:examples?|docs?|bench(?:es|marks?)?|fixtures|vendor|third_party|node_modules)\//;

/** Every file, the most useful for the goal first: by the rare words that they share. With none, its fit is 0. */
export function rankFiles(digests: Digests, goal: string): { path: string; fit: number }[] {
  const files = digests.paths.map((path) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    const fit = name.includes('.') && goal.includes(name) ? NAMED : 0;
    return { path, lowerPath: path.toLowerCase(), words: digests.wordsOf(path), fit };
  });
  for (const word of wordsOf(goal).slice(0, MAX_TERMS)) {
    const inPath = new RegExp(word.length > 3 ? word : `(?<![a-z])${word}s?(?![a-z])`);
    const holders = files.filter((file) => file.words.includes(` ${word} `) || inPath.test(file.lowerPath));
    const weight = rarity(holders.length, files.length);
    for (const file of holders) file.fit += weight * (inPath.test(file.lowerPath) ? 1 + IN_PATH : 1);
  }
  return files
    .map(({ path, fit }) => ({ path, fit, score: (fit + 1) * standingOf(path) }))
    .sort((a, b) => b.score - a.score);
}

/** Tests, examples and documents are about the product, and less often what must change. */
export function standingOf(path: string): number {
  return (languageOf(path) ? 1 : 0.5) * (isTestFile(path) ? 0.6 : 1) * (ASIDE.test(path) ? 0.5 : 1);
}
