import type { Change } from '../../change/change';
import { languageOf } from '../../symbols/languages';
import type { GuardContext } from '../context';
import { lostTests, unexplained } from '../doubts/accounting';
import { awareness } from '../doubts/awareness';
import { callCounts } from '../doubts/call-counts';
import { constants } from '../doubts/constants';
import { droppedChecks } from '../doubts/dropped-checks';
import { echoes } from '../doubts/echoes';
import { editsOf, isTooLarge } from '../doubts/edits';
import { equality } from '../doubts/equality';
import { experiments } from '../doubts/experiments';
import { corrections, disguises, replacements } from '../doubts/fitted';
import type { Evidence, Rule } from '../doubts/rule';
import { specialCases } from '../doubts/special-cases';
import { swallowed } from '../doubts/swallowed';
import { tables } from '../doubts/tables';
import { testSupport } from '../doubts/test-support';
import { witnessesOf } from '../doubts/witnesses';
import { type GuardFinding, type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

/** Where two rules doubt one line, the earlier gives the reason. */
const RULES: Rule[] = [
  awareness,
  equality,
  specialCases,
  callCounts,
  swallowed,
  constants,
  tables,
  replacements,
  corrections,
  disguises,
  droppedChecks,
  echoes,
];

function mended({ baseline, tests }: GuardContext) {
  const failing = new Set(tests?.failures.map(({ test }) => test));
  return baseline?.failures.filter(({ test }) => !failing.has(test)) ?? [];
}

function doubtsInSource(evidence: Evidence): GuardFinding[] {
  return evidence.edits
    .filter(({ file }) => file.role === 'source' && file.after)
    .flatMap((edit) => {
      const doubts = RULES.flatMap((rule) => rule(edit, evidence));
      const byLine = new Map(doubts.toReversed().map((doubt) => [doubt.line, { path: edit.path, ...doubt }]));
      // A condition and the line under it are one doubt.
      return [...byLine.values()].filter(({ line }) => !byLine.has(line - 1)).sort((a, b) => a.line - b.line);
    });
}

function unread({ files }: Change): GuardFinding[] {
  return files
    .filter((file) => file.role === 'source' && file.after && languageOf(file.path) && isTooLarge(file))
    .map(({ path }) => ({ path, message: 'is too large to be checked.' }));
}

/** The change mends the code, rather than games the tests. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change } = context;
  if (!change) return NO_CHANGE_YET;
  const failures = mended(context);
  const edits = await editsOf(change);
  const evidence = { edits, failures, witnesses: await witnessesOf(change, edits, failures) };
  const doubts: (string | GuardFinding)[] = [
    ...doubtsInSource(evidence),
    ...(await testSupport(change, evidence)),
    ...lostTests(context, evidence),
    ...(failures.length > 0 ? unread(change) : []),
  ];
  // A person will look anyway, so an experiment could settle nothing.
  if (doubts.length === 0) doubts.push(...(await experiments(context, evidence)));
  if (doubts.length === 0) doubts.push(...unexplained(change, evidence));
  return resultOf(doubts, { doubtful_pass: doubts.length > 0 });
}
