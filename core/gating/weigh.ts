import { fromRoot, type Change } from '../change/change';
import { isProse } from '../change/role';
import type { GuardResult } from '../guards/result';
import { listText } from '../text';
import { GATED_STAGES, examine, type Examination } from './examine';
import { holdsOf, locatorOf, oldFindings, testHolds, testNotes, unfetchedHolds } from './holds';
import { withMovedTasks } from './moved-tasks';
import type { Rules } from './rules';
import { withPlaces, withTestFiles } from './sort-tests';
import type { Doubted } from './test-doubts';
import { bySeverity, outcomeOf, type GateVerdict } from '../track/judged';

type Examined = Awaited<ReturnType<typeof examine>>;

export const gatesOf = ({ active }: Rules) =>
  active.gates.filter(({ stage }) => GATED_STAGES.includes(stage));

function untested({ tests, rules }: Examination): string[] {
  if (!tests) return ['The tests were not run.'];
  const named = [...(rules.unrun ?? []), ...(rules.unrunDependents ?? [])];
  if (named.length > 0) return named;
  return rules.settings.test ? [] : ['No test command was detected. Set `test:` in gatehouse.yaml.'];
}

/** A turn only names such tests: a hook never holds up an agent over the person's set-up. */
function unrunDoubt({ tests, rules, change, subject }: Examination): string | undefined {
  const isDue = tests && subject.kind !== 'turn' && rules.unrun?.length && !change.files.every(isProse);
  return isDue ? 'Some of its tests cannot be run here. Install what they need, or set `test`.' : undefined;
}

/** Nothing is called old or fixed on the word of a base that is in doubt. */
async function testsOf({ sorted, baseDoubt }: Doubted, change: Change) {
  const tests = await withMovedTasks(await withTestFiles(await withPlaces(sorted, change), change), change);
  if (!baseDoubt) return tests;
  const { old: unsure, doubt } = tests;
  return { ...tests, unsure, old: [], fixed: [], doubt: unsure.length > 0 ? baseDoubt : doubt };
}

/** What a Guard's result leaves unchecked. */
function gapOf(guard: string, result: GuardResult): string | undefined {
  if (result.status === 'skipped') return `Guard ${guard} was skipped: ${result.reason}`;
  if (result.isExcused) return `Guard ${guard} fails without the change too. ${result.findings}`;
  return result.unread && `Too large for ${guard} to read: ${listText(result.unread)}.`;
}

const NOTHING_FOUND: Examined = {
  objections: [],
  results: new Map(),
  tried: undefined,
  span: undefined,
  unseen: undefined,
};

/** The verdict before any approval, and what it rests on. */
export async function weigh(given: Examination) {
  const { change, rules, allowNewFailures } = given;
  const { files, superseded } = change;
  const isEmpty = files.length === 0;
  const examined =
    isEmpty && !superseded ? NOTHING_FOUND : await examine({ ...given, tests: given.tests && !isEmpty });
  const { objections, results, unseen } = examined;
  const tests = examined.tried && (await testsOf(examined.tried, change));
  const locate = locatorOf(change);
  const allowed = allowNewFailures ? (tests?.added ?? []) : [];
  const doubt = unseen ? `The checks did not see ${unseen}.` : (tests?.doubt ?? unrunDoubt(given));
  const added = allowNewFailures ? [] : (tests?.added ?? []);
  const fromTests = testHolds({ ...tests, added, doubt }, change);
  const holds = bySeverity([
    ...fromTests,
    ...(await holdsOf(objections, results, given)),
    ...unfetchedHolds(given.subject, results),
  ]);
  const skipped = [...results].flatMap(([guard, result]) => gapOf(guard, result) ?? []);
  if (superseded?.gap) skipped.push(superseded.gap);
  const leftOut = examined.tried?.leftOut?.map((path) => fromRoot(given.subject.source.prefix, path)) ?? [];
  if (leftOut.length > 0)
    skipped.push(
      `The edits to ${listText(leftOut)} cannot make a test pass, since git would not commit them with the change.`,
    );
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  const verdict: GateVerdict = {
    outcome: outcomeOf(holds, false),
    holds,
    tests,
    size: { files: files.length, added: total('added'), removed: total('removed') },
    notes: [
      ...testNotes(allowed, 'new', locate),
      ...testNotes(tests?.old ?? [], 'old', locate),
      ...testNotes(tests?.flaky ?? [], 'flaky', locate),
      ...(await oldFindings(results, given)),
    ],
    gates: examined === NOTHING_FOUND ? [] : gatesOf(rules).map(({ id }) => id),
    unchecked: [...(isEmpty ? [] : untested(given)), ...skipped],
  };
  return { verdict, examined };
}
