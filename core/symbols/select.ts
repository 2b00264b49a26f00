import { posix } from 'node:path';
import type { Redactor } from '../secrets/redact';
import { SETTINGS_FILE } from '../settings/root';
import { isTestFile } from '../testing/paths';
import { type ShownCode, type Span, showExcerpts } from './excerpt';
import { type Job, leadsOf } from './leads';
import { standingOf } from './rank';
import { rankPieces } from './rank-pieces';
import { type Piece, type Source, inContext, piecesOf } from './source';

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

/** The most of the budget for a task's files, and for the failing tests and the other functions that they point to. */
const SHARES = { task: 0.8, tests: 0.2, frames: 0.4 };
/** The weight of a task's file, and of one that a failing test is named after. */
const NAMED = 1.5;
const MOST_PIECES = 40;
const MOST_UNSHOWN = 5;

const pathOf = ({ excerpt }: Source) => excerpt.path;
const testedName = (path: string) =>
  posix.basename(path).replace(/^test_|[._](?:test|spec)(?=\.)|Tests?(?=\.)/, '');

/** The code that a failure or a task points to, in whole functions. Secrets are masked, and no ignored file is among it. */
export async function selectCode(root: string, query: CodeQuery): Promise<Selection> {
  const { pointed, near, sources, clues } = await leadsOf(root, query);
  const asked = sources.filter((source) =>
    query.files.some((file) => posix.normalize(file) === pathOf(source)),
  );
  const tested = pointed.map(({ source }) => testedName(pathOf(source)));
  // The settings hold the test command, so a search by words finds them; no attempt may change them.
  const suspects = sources.filter(
    (source) =>
      asked.includes(source) ||
      (pathOf(source) !== SETTINGS_FILE && (pointed.length === 0 || !isTestFile(pathOf(source)))),
  );
  const weights = new Map(
    suspects.map((source) => {
      const isNamed = asked.includes(source) || tested.includes(posix.basename(pathOf(source)));
      return [pathOf(source), standingOf(pathOf(source)) * (isNamed ? NAMED : 1)];
    }),
  );
  const ranked = rankPieces(suspects.flatMap(piecesOf), clues, (path) => weights.get(path) ?? 1);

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
  const takePieces = (pieces: Piece[], share: number) => {
    const floor = left - query.budget * share;
    for (const [at, { source, name, ...span }] of pieces.entries()) {
      if (!take(source, inContext(source, span), Math.max(left - floor, at === 0 ? left / 2 : 0)))
        unshown.add(`${pathOf(source)}:${name || `${span.firstLine}-${span.lastLine}`}`);
    }
  };

  for (const source of asked) take(source, [source.excerpt.all], (query.budget * SHARES.task) / asked.length);
  takePieces(
    pointed.filter(({ source }) => isTestFile(pathOf(source))),
    SHARES.tests,
  );
  takePieces(
    pointed.filter(({ source }) => !isTestFile(pathOf(source))),
    SHARES.frames,
  );
  takePieces(ranked.slice(0, MOST_PIECES), 1);
  // Where there is room, as in a small project, files are shown whole.
  for (const source of new Set([...asked, ...shown, ...suspects.filter((one) => near.includes(one))]))
    take(source, [source.excerpt.all]);

  const code = await showExcerpts(
    [...shown].map(({ excerpt }) => excerpt),
    query.mask,
  );
  return { code, unshown: [...unshown].slice(0, MOST_UNSHOWN) };
}
