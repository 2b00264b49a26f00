import { isManifest, isTestFile } from '../testing/paths';
import { languageOf } from './languages';
import type { Digests } from './digests';
import { identifiersOf, moduleName, wordsOf } from './words';

export interface Ranked {
  path: string;
  /** How well the file itself fits the goal; 0 when it shares nothing with it. */
  fit: number;
  score: number;
}

const MAX_TERMS = 100;
/** How many of the best fits pass some of their score to the files that they import. */
const LEADERS = 5;
const ASIDE = /(?:^|\/)(?:examples?|docs?|bench(?:es|marks?)?|fixtures|vendor|third_party|node_modules)\//;

/** Examples, documents and the like: about the product, and not part of it. */
export const isAside = (path: string) => ASIDE.test(path) || /\.(?:md|rst|d\.ts)$/.test(path);

const rarity = (holders: number, all: number) => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

/** Every file, the most useful for the goal first: by rare words that they share, then by who imports them. */
export function rankFiles(digests: Digests, goal: string): Ranked[] {
  const fits = fitsOf(digests, goal);
  const ranked = digests.paths.map((path, at) => ({
    path,
    fit: (fits[at] ?? 0) * standingOf(path),
    score: 0,
  }));
  const leaders = ranked.toSorted((a, b) => b.fit - a.fit).slice(0, LEADERS);
  const centrality = centralityIn(digests);
  for (const file of ranked) {
    const name = ` ${moduleName(file.path)} `;
    const led = leaders.find((leader) => digests.digestOf(leader.path)?.imported.includes(name));
    const base = 1 + centrality(file.path) + (led?.fit ?? 0) / 8;
    file.score =
      file.fit + base * standingOf(file.path) + (isManifest(file.path) && !file.path.includes('/') ? 2 : 0);
  }
  return ranked.sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
}

function standingOf(path: string): number {
  return (languageOf(path) ? 1 : 0.5) * (isTestFile(path) ? 0.6 : 1) * (isAside(path) ? 0.5 : 1);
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

/** Grows with the number of files that import a module of this name. */
function centralityIn(digests: Digests): (path: string) => number {
  const modules = new Map<string, { files: number; importers: number }>();
  for (const path of digests.paths) {
    const name = moduleName(path);
    modules.set(name, { files: (modules.get(name)?.files ?? 0) + 1, importers: 0 });
  }
  for (const path of digests.paths) {
    for (const name of digests.digestOf(path)?.imported.split(' ') ?? []) {
      const module = name === '' ? undefined : modules.get(name);
      if (module) module.importers++;
    }
  }
  return (path) => {
    const { files = 1, importers = 0 } = modules.get(moduleName(path)) ?? {};
    return Math.log1p(importers / files);
  };
}
