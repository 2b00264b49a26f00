// How likely each piece of code is to need the change: a weighted sum of signs, turned into shares of 1.
import { holds } from './excerpt';
import { lastName } from './nearest-name';
import { standingOf } from './rank';
import { type Piece, type Source, commentAbove, pathOf, textOf } from './source';
import { fitsOf, identifiersOf, termsOf, withoutExtension } from './words';

export interface Clues {
  /** The names of the failing tests, or the goal. */
  subject: string;
  /** The failing tests, and the other functions in their traces. */
  pointed: Piece[];
  /** The text of those. */
  code: string;
  /** The task's own files. */
  asked: Source[];
}

export type Suspect = Piece & { chance: number };

/** What is left of the evidence after one call. */
const PER_CALL = 0.7;
const MOST_PIECES = 150;
/** In lines. A test's neighbours are about the same code. */
const AROUND = 40;
const BRANCH = /\b(?:if|elif|case|for|while|catch|except)\b|&&|\|\|/g;

const nameOf = ({ name }: Piece) => lastName(name).replace('#', '');

/** How surely the code calls each piece, directly or through others. Calls are matched by name alone. */
function reachOf(pieces: Piece[], code: string): number[] {
  const byName = new Map<string, Piece[]>(pieces.map((piece) => [nameOf(piece), []]));
  for (const piece of pieces) byName.get(nameOf(piece))?.push(piece);
  const reach = new Map<string, number>();
  for (let [callers, sureness] = [[code], 1]; callers.length > 0; sureness *= PER_CALL) {
    const called = [...identifiersOf(callers.join('\n'))].filter((name) => !reach.has(name));
    callers = called.flatMap((name) => {
      const namesakes = byName.get(name) ?? [];
      reach.set(name, sureness / Math.sqrt(namesakes.length));
      return namesakes.map(textOf);
    });
  }
  return pieces.map((piece) => reach.get(nameOf(piece)) ?? 0);
}

/** Each sign's weight, fitted to the bug fixes of public projects, and its value for every piece. */
function signsOf(pieces: Piece[], { subject, code, pointed, asked }: Clues): [number, number[]][] {
  const texts = pieces.map((piece) => {
    const comment = piece.source.excerpt.textOf(commentAbove(piece.source, piece));
    return termsOf([comment, piece.name, textOf(piece)].join('\n'));
  });
  const around = pointed.map(({ source, firstLine, lastLine }) =>
    source.excerpt.textOf({ firstLine: Math.max(firstLine - AROUND, 1), lastLine: lastLine + AROUND }),
  );
  const paths = [...new Set(pieces.map(pathOf))];
  const testsInPath = fitsOf(pointed.map(pathOf).map(withoutExtension).join('\n'), paths.map(termsOf));
  const isTraced = (piece: Piece) => pointed.some((one) => one.source === piece.source && holds(piece, one));
  const branchesIn = (piece: Piece) => textOf(piece).match(BRANCH)?.length ?? 0;
  return [
    [3.1, fitsOf(subject, texts)],
    [2, fitsOf(code, texts)],
    [1.8, fitsOf(around.join('\n'), texts)],
    [1.2, fitsOf(code, pieces.map(nameOf).map(termsOf))],
    [2.9, pieces.map((piece) => testsInPath[paths.indexOf(pathOf(piece))] ?? 0)],
    [2, pieces.map(({ source }) => Number(asked.includes(source)))],
    [1, pieces.map(isTraced).map(Number)],
    [1, reachOf(pieces, `${subject}\n${code}`)],
    [0.25, pieces.map(branchesIn).map(Math.log1p)],
    [1, pieces.map(pathOf).map(standingOf).map(Math.log)],
  ];
}

/** The likeliest pieces, in order. */
export function weigh(pieces: Piece[], clues: Clues): Suspect[] {
  const signs = signsOf(pieces, clues);
  const scoreAt = (at: number) =>
    signs.reduce((sum, [weight, values]) => sum + weight * (values[at] ?? 0), 0);
  const likeliest = pieces
    .map((piece, at) => ({ piece, odds: Math.exp(scoreAt(at)) }))
    .sort((a, b) => b.odds - a.odds)
    .slice(0, MOST_PIECES);
  const total = likeliest.reduce((sum, { odds }) => sum + odds, 0);
  return likeliest.map(({ piece, odds }) => ({ ...piece, chance: odds / total }));
}
