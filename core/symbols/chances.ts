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

/** Fitted to the bug fixes of public projects. A sign runs from 0 to 1, but for the last two, which are logarithms. */
const WEIGHTS = {
  // Words of the clues in the piece's text, its name and its file's path.
  subjectInText: 3.1,
  codeInText: 2,
  aroundInText: 1.8,
  codeInName: 1.2,
  testsInPath: 2.9,
  // Facts about the piece itself.
  asked: 2,
  traced: 1,
  reached: 1,
  branches: 0.25,
  standing: 1,
};
/** What is left of the evidence after one call. */
const PER_CALL = 0.7;
const MOST_PIECES = 150;
/** In lines. A test's neighbours are about the same code. */
const AROUND = 40;
const BRANCH = /\b(?:if|elif|case|for|while|catch|except)\b|&&|\|\|/g;

type Signs = Record<keyof typeof WEIGHTS, number[]>;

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

function signsOf(pieces: Piece[], { subject, code, pointed, asked }: Clues): Signs {
  const texts = pieces.map((piece) => {
    const comment = piece.source.excerpt.textOf(commentAbove(piece.source, piece));
    return termsOf([comment, piece.name, textOf(piece)].join('\n'));
  });
  const names = pieces.map(nameOf).map(termsOf);
  const around = pointed.map(({ source, firstLine, lastLine }) =>
    source.excerpt.textOf({ firstLine: Math.max(firstLine - AROUND, 1), lastLine: lastLine + AROUND }),
  );
  const paths = [...new Set(pieces.map(pathOf))];
  const testsInPath = fitsOf(pointed.map(pathOf).map(withoutExtension).join('\n'), paths.map(termsOf));
  return {
    subjectInText: fitsOf(subject, texts),
    codeInText: fitsOf(code, texts),
    aroundInText: fitsOf(around.join('\n'), texts),
    codeInName: fitsOf(code, names),
    testsInPath: pieces.map((piece) => testsInPath[paths.indexOf(pathOf(piece))] ?? 0),
    asked: pieces.map(({ source }) => Number(asked.includes(source))),
    traced: pieces.map((piece) =>
      Number(pointed.some((one) => one.source === piece.source && holds(piece, one))),
    ),
    reached: reachOf(pieces, `${subject}\n${code}`),
    branches: pieces.map((piece) => Math.log1p(textOf(piece).match(BRANCH)?.length ?? 0)),
    standing: pieces.map((piece) => Math.log(standingOf(pathOf(piece)))),
  };
}

/** The likeliest pieces, in order. */
export function weigh(pieces: Piece[], clues: Clues): Suspect[] {
  const signs = signsOf(pieces, clues);
  const names = Object.keys(WEIGHTS) as (keyof Signs)[];
  const odds = pieces.map((_, at) =>
    Math.exp(names.reduce((sum, name) => sum + WEIGHTS[name] * (signs[name][at] ?? 0), 0)),
  );
  const likeliest = pieces
    .map((piece, at) => ({ ...piece, chance: odds[at] ?? 0 }))
    .sort((a, b) => b.chance - a.chance)
    .slice(0, MOST_PIECES);
  const total = likeliest.reduce((sum, { chance }) => sum + chance, 0);
  return likeliest.map((piece) => ({ ...piece, chance: piece.chance / total }));
}
