import { lastName } from './nearest-name';
import type { Piece } from './source';
import { identifiersOf, rarity, wordsOf } from './words';

export interface Clues {
  /** The names of the failing tests, or the goal. */
  subject: string;
  /** The failures' messages. */
  messages: string;
  /** The code that the failures point to. */
  code: string;
}

const WEIGHTS = { subject: 3, messages: 2, code: 1 };
/** A word in a piece's name adds this much to one in its text. */
const IN_NAME = 2;
/** The weight of a piece that the subject or the code names in full. */
const CALLED = 1.3;
/** How far a long piece is discounted, since it holds many words by chance. */
const BY_LENGTH = 0.3;

/** The pieces that share words with the clues, by how rare those are among the pieces. */
export function rankPieces(pieces: Piece[], clues: Clues, weightOf: (path: string) => number): Piece[] {
  const names = identifiersOf(`${clues.subject} ${clues.code}`);
  const bags = pieces.map((piece) => ({
    piece,
    words: new Set([...wordsOf(piece.source.excerpt.textOf(piece)), ...wordsOf(piece.name)]),
    name: wordsOf(piece.name),
    score: 0,
  }));
  const usual = bags.reduce((sum, { words }) => sum + words.size, 1) / bags.length;
  const weights = new Map(
    (['code', 'messages', 'subject'] as const).flatMap((clue) =>
      wordsOf(clues[clue]).map((word) => [word, WEIGHTS[clue]] as const),
    ),
  );
  for (const [word, weight] of weights) {
    const holders = bags.filter(({ words }) => words.has(word));
    for (const bag of holders) {
      const inText = 1 / (1 - BY_LENGTH + (BY_LENGTH * bag.words.size) / usual);
      const worth = weight * rarity(holders.length, bags.length) * weightOf(bag.piece.source.excerpt.path);
      bag.score += worth * (inText + (bag.name.includes(word) ? IN_NAME : 0));
    }
  }
  // A name such as `add` or `f` is no word to search by, so such a piece may have no score yet.
  for (const bag of bags) if (names.has(lastName(bag.piece.name))) bag.score = (bag.score + 1) * CALLED;
  return bags
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ piece }) => piece);
}
