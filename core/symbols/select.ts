import { posix } from 'node:path';
import type { Redactor } from '../secrets/redact';
import { SETTINGS_FILE } from '../spec/root';
import { isTestFile } from '../testing/paths';
import { type ShownCode, type Span, showExcerpts } from './excerpt';
import { type Job, leadsOf } from './leads';
import { standingOf } from './rank';
import { rankPieces } from './rank-pieces';
import { type Piece, type Source, inContext, piecesOf } from './source';
import { identifiersOf } from './words';

export interface CodeQuery extends Job {
  /** In characters. */
  budget: number;
  mask: Redactor['mask'];
}

export interface Selection {
  code: ShownCode[];
  /** The best of what did not fit, as `path:symbol` or `path:FROM-TO`. */
  unshown: string[];
}

/** The most of the budget for a task's files, the failing tests, and the functions in their traces. */
const SHARES = { task: 0.8, tests: 0.2, frames: 0.4 };
/** The weight of a task's file, and of one that a failing test is named after. */
const NAMED = 1.5;
/** In lines. */
const SHORT = 5;
const MOST_USED = 8;
const MOST_PIECES = 40;
const MOST_UNSHOWN = 5;

const pathOf = ({ excerpt }: Source) => excerpt.path;

/** The file that a test is named after. */
function testedBy(test: Source, sources: Source[]): Source | undefined {
  const name = posix.basename(pathOf(test)).replace(/^test_|[._](?:test|spec)(?=\.)|Tests?(?=\.)/, '');
  return sources.find((source) => posix.basename(pathOf(source)) === name && !isTestFile(pathOf(source)));
}

/** The constants and other short definitions of its file that a piece names. */
function usedBy(piece: Piece, pieces: Piece[]): Piece[] {
  const names = identifiersOf(piece.source.excerpt.textOf(piece));
  return pieces
    .filter(
      ({ source, name, firstLine, lastLine }) =>
        source === piece.source && names.has(name) && lastLine - firstLine < SHORT,
    )
    .slice(0, MOST_USED);
}

/** The code that a failure or a task points to, in whole functions. Secrets are masked, and no ignored file is among it. */
export async function selectCode(root: string, query: CodeQuery): Promise<Selection> {
  const { pointed, near, sources, clues } = await leadsOf(root, query);
  const asked = sources.filter((source) =>
    query.files.some((file) => posix.normalize(file) === pathOf(source)),
  );
  const inTests = pointed.filter(({ source }) => isTestFile(pathOf(source)));
  const inFrames = pointed.filter((piece) => !inTests.includes(piece));
  const tested = inTests.flatMap(({ source }) => testedBy(source, sources) ?? []);
  // The settings hold the test command, so a search by words finds them; no attempt may change them.
  const suspects = sources.filter(
    (source) =>
      asked.includes(source) ||
      (pathOf(source) !== SETTINGS_FILE && (pointed.length === 0 || !isTestFile(pathOf(source)))),
  );
  const weights = new Map(
    suspects.map((source) => {
      const isNamed = asked.includes(source) || tested.includes(source);
      return [pathOf(source), standingOf(pathOf(source)) * (isNamed ? NAMED : 1)];
    }),
  );
  const pieces = suspects.flatMap(piecesOf);
  const ranked = rankPieces(pieces, clues, (path) => weights.get(path) ?? 1);

  let left = query.budget;
  const shown = new Set<Source>();
  const unshown = new Set<string>();
  const take = (source: Source, spans: Span[], room = left): boolean => {
    const cost = source.excerpt.costOf(spans);
    if (cost > Math.min(room, left)) return false;
    source.excerpt.add(spans);
    shown.add(source);
    left -= cost;
    return true;
  };
  /** The first piece may take more than the share, up to half of what is left. */
  const takePieces = (wanted: Piece[], share: number) => {
    const floor = left - query.budget * share;
    for (const [at, { source, name, ...span }] of wanted.entries()) {
      if (!take(source, inContext(source, span), Math.max(left - floor, at === 0 ? left / 2 : 0)))
        unshown.add(`${pathOf(source)}:${name || `${span.firstLine}-${span.lastLine}`}`);
    }
  };

  for (const source of asked) take(source, [source.excerpt.all], (query.budget * SHARES.task) / asked.length);
  takePieces(inTests, SHARES.tests);
  takePieces(inFrames, SHARES.frames);
  takePieces(
    ranked.slice(0, MOST_PIECES).flatMap((piece) => [piece, ...usedBy(piece, pieces)]),
    1,
  );
  // Where there is room, as in a small project, files are shown whole.
  for (const source of new Set([...asked, ...shown, ...suspects.filter((one) => near.includes(one))]))
    take(source, [source.excerpt.all]);

  const code = await showExcerpts(
    [...shown].map(({ excerpt }) => excerpt),
    query.mask,
  );
  return { code, unshown: [...unshown].slice(0, MOST_UNSHOWN) };
}
