import type { Redactor } from '../secrets/redact';
import { isTestFile } from '../testing/paths';
import { type Suspect, weigh } from './chances';
import { type ShownCode, type Span, showExcerpts } from './excerpt';
import { type Job, leadsOf } from './leads';
import {
  type Source,
  classDocstringOf,
  commentAbove,
  importsOf,
  inContext,
  pathOf,
  piecesOf,
} from './source';

export interface CodeQuery extends Job {
  /** In characters. */
  budget: number;
  mask: Redactor['mask'];
}

export interface Selection {
  code: ShownCode[];
  /** The likeliest of what is not shown, as `path:symbol` or `path:FROM-TO`. */
  unshown: string[];
}

/** Lines that may be shown, and the chance that the change needs them. */
interface Offer {
  source: Source;
  spans: Span[];
  chance: number;
}

/** The most of the budget for a task's files, and for the failing tests. */
const SHARES = { task: 0.8, tests: 0.08 };
/** The chance that a change to a function also needs these, as a share of the function's own. */
const ALSO = { comment: 0.06, docstring: 0.3, imports: 0.07, restOfFile: 0.02 };
/** Code is left out, though there is room, when its chance for each character is below this. */
const WORTH_A_CHARACTER = 6e-6;
const WORTH_NAMING = 0.01;
const MOST_UNSHOWN = 3;

/** The best value for its room first. */
function offersOf(suspects: Suspect[], ofFiles: Map<Source, number>): Offer[] {
  const offers = suspects.flatMap((piece) => {
    const { source, chance } = piece;
    const spans = inContext(source, piece);
    return [
      { source, spans, chance },
      { source, spans: [...spans, commentAbove(source, piece)], chance: chance * ALSO.comment },
      { source, spans: [...spans, ...classDocstringOf(piece)], chance: chance * ALSO.docstring },
    ];
  });
  for (const [source, chance] of ofFiles)
    offers.push({ source, spans: [source.excerpt.all], chance: chance * ALSO.restOfFile });
  return offers
    .map((offer) => ({ ...offer, worth: offer.chance / offer.source.excerpt.costOf(offer.spans) }))
    .sort((a, b) => b.worth - a.worth);
}

/** The code that a failure or a task points to, in whole functions. Secrets are masked, and no ignored file is among it. */
export async function selectCode(root: string, query: CodeQuery): Promise<Selection> {
  const { suspects, clues } = await leadsOf(root, query);
  const { asked, pointed } = clues;
  const pieces = suspects.flatMap(piecesOf);
  // A goal is also weighed without the failures, which may have nothing to do with it.
  const forGoal =
    query.goal && pointed.length > 0
      ? weigh(pieces, { ...clues, pointed: [], tests: [], code: '', messages: '' })
      : [];
  const likely = [...forGoal, ...weigh(pieces, clues)];

  let left = query.budget;
  const shown = new Set<Source>();
  const take = (source: Source, spans: Span[], room: number) => {
    const cost = source.excerpt.costOf(spans);
    if (cost > Math.min(room, left)) return;
    source.excerpt.add(spans);
    shown.add(source);
    left -= cost;
  };

  for (const source of asked) take(source, [source.excerpt.all], (query.budget * SHARES.task) / asked.length);
  const tests = pointed.filter((piece) => isTestFile(pathOf(piece)));
  const floor = left - query.budget * SHARES.tests;
  for (const [at, test] of tests.entries())
    take(test.source, inContext(test.source, test), at === 0 ? left / 3 : left - floor);
  for (const { source } of tests) take(source, [source.excerpt.all], left - floor);

  const ofFiles = new Map<Source, number>();
  for (const { source, chance } of likely) ofFiles.set(source, (ofFiles.get(source) ?? 0) + chance);
  for (const { source, spans, chance } of offersOf(likely, ofFiles)) {
    take(source, spans, chance / WORTH_A_CHARACTER);
    // A file's imports are of no use without some of its code.
    const forImports = (ofFiles.get(source) ?? 0) * ALSO.imports;
    if (shown.has(source)) take(source, importsOf(source), forImports / WORTH_A_CHARACTER);
  }

  const unshown = [...tests, ...likely.filter(({ chance }) => chance >= WORTH_NAMING)]
    .filter((piece) => piece.source.excerpt.costOf([piece]) > 0)
    .map(
      ({ source, name, firstLine, lastLine }) =>
        `${source.excerpt.path}:${name || `${firstLine}-${lastLine}`}`,
    );
  const excerpts = [...shown].map(({ excerpt }) => excerpt);
  return {
    code: await showExcerpts(excerpts, query.mask),
    unshown: [...new Set(unshown)].slice(0, MOST_UNSHOWN),
  };
}
