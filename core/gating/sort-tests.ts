import { posix } from 'node:path';
import type { Change, FileInChange } from '../change/change';
import { groupBy } from '../group-by';
import { stoppedDoubt } from '../guards/stopped';
import { compareTests, lookUp } from '../testing/compare';
import { SHORTFALL, compareCoverage } from '../testing/coverage';
import { gistOf } from '../testing/gist';
import { escaped, notIn, ownTitleOf, partnersIn } from '../testing/names';
import { steady } from '../testing/output/volatile';
import { isTestFile } from '../testing/paths';
import type { Failure, TestRun } from '../testing/types';
import { oneLine } from '../text';
import type { SortedTests } from '../track/judged';

const crash = (assertion: string): Failure => ({
  kind: 'crash',
  test: 'The test command',
  exception: null,
  assertion,
  locations: [],
});

/** What else a run complains of, if it misses a coverage threshold and fails no test. */
function besidesCoverage({
  shortfalls,
  failures: [failure, ...others],
  counts,
}: TestRun): string | undefined {
  if (!shortfalls?.length || counts?.failed !== 0 || failure?.kind !== 'crash' || others.length > 0)
    return undefined;
  return steady(failure.assertion.replace(SHORTFALL, '').replace(/\s+/g, ' ').trim());
}

type Sorting = SortedTests & { doubt?: string };

/** The tests whose failing subtests have other labels in each of two runs of the same code. */
export function labelledByChance(one: TestRun, other: TestRun): string[] {
  const namesOf = (failures: Failure[]) => failures.flatMap(({ test, isSubtest }) => (isSubtest ? test : []));
  const inOther = new Set(namesOf(notIn(one, other)));
  return namesOf(notIn(other, one)).filter((test) => inOther.has(test));
}

function withoutLabels(run: TestRun, tests: string[]): TestRun {
  const bare = (failure: Failure) =>
    failure.isSubtest && tests.includes(failure.test)
      ? { ...failure, assertion: failure.assertion.replace(/.*/, '(a label that varies)') }
      : failure;
  return { ...run, failures: run.failures.map(bare) };
}

/**
 * Which failures are the change's doing. `doubt` says why the two runs cannot settle that. `again` is a second run of
 * the change.
 */
export function sortTests(before: TestRun, after: TestRun, again?: TestRun): Sorting {
  const varying = again ? labelledByChance(after, again) : [];
  if (varying.length > 0) return sortTests(withoutLabels(before, varying), withoutLabels(after, varying));
  const sorted = { counts: after.counts, broken: [], added: [], old: [], flaky: [], fixed: [] };
  if (after.status === 'broken')
    return { ...sorted, broken: [crash(`It no longer starts. ${after.output}`)] };
  if (after.status === 'empty')
    return { ...sorted, doubt: before.status === 'empty' ? undefined : 'No test runs any more.' };
  const { broken: names, brokeAny, fixed, vanished } = compareTests(before, after);
  if (after.status === 'passed') return { ...sorted, fixed, doubt: vanished };

  const failures = after.failures.length > 0 ? after.failures : [crash(after.output)];
  const { missed, hasFallen } = compareCoverage(before, after);
  const rest = besidesCoverage(after);
  if (rest !== undefined && rest === besidesCoverage(before) && missed.length === 0 && !hasFallen)
    return { ...sorted, old: failures, fixed, doubt: vanished };
  const partners = partnersIn(before, { failures });
  const endsSooner =
    !!before.counts?.passed && !after.counts?.passed && after.passed.length === 0 && !after.timedOut;
  const isOld = (failure: Failure) =>
    before.status === 'failed' &&
    (failure.kind === 'crash' ? !before.complete && !endsSooner : partners.has(failure));
  const isAllOld = before.status === 'failed' && before.fingerprint === after.fingerprint;
  const old = failures.filter((failure) => isAllOld || isOld(failure));
  const fresh = isAllOld ? [] : failures.filter((failure) => !isOld(failure));
  const brokenNames = new Set(names);
  // Where the output cannot tell a new test from one that passed, it counts as broken.
  const nonePassed = before.status === 'broken' || before.status === 'empty';
  const isBroken = ({ kind, test }: Failure) =>
    kind !== 'test' || (!nonePassed && (brokenNames.has(test) || (names.length === 0 && brokeAny !== false)));
  const unclear = brokeAny !== false && fresh.length === 0 && !isAllOld;
  const hasNamesake = namesakesIn(before);
  const changed = old.find((failure) => {
    const earlier = partners.get(failure);
    // A crash or an unknown runner's failure in other words is not known to be old.
    if (!earlier || after.runner === 'generic') return unclear;
    if (failure.program) return !isAllOld && failure.program.printed !== earlier.program?.printed;
    return !isAllOld && failure.kind === 'test' && isWorse(failure, earlier, hasNamesake(earlier));
  });
  // Beside a failing test, a missed threshold is no failure of its own.
  const isComparable = fresh.length === 0 && before.complete && !before.selected && !after.selected;
  return {
    ...sorted,
    broken: isComparable && missed.length > 0 ? [crash(missed.join('\n'))] : fresh.filter(isBroken),
    added: fresh.filter((failure) => !isBroken(failure)),
    old: old.filter((failure) => failure !== changed),
    fixed,
    doubt:
      vanished ??
      (after.timedOut && before.timedOut ? 'They run out of time, as they did before.' : undefined) ??
      (unclear || changed ? otherWayText(changed) : undefined),
  };
}

const linesOf = ({ assertion }: Failure) => assertion.split('\n').map((line) => steady(line));
const lengthOf = ({ assertion, linesCut = 0 }: Failure) => assertion.split('\n').length + linesCut;
const placeInTest = ({ locations }: Failure) => locations.findLast(({ file }) => isTestFile(file));

/** Whether a failure's name is also that of another failure or of a pass. A subtest has a label of its own. */
function namesakesIn({ failures, passed }: TestRun): (failure: Failure) => boolean {
  const byName = groupBy(
    failures.filter(({ isSubtest }) => !isSubtest),
    ({ test }) => test,
  );
  const hasPassed = lookUp(passed);
  return ({ test, isSubtest }) => !isSubtest && (byName.get(test)?.length !== 1 || hasPassed(test));
}

function saysNew(failure: Failure, earlier: Failure): boolean {
  const said = new Set(linesOf(earlier));
  return linesOf(failure).some((line) => !said.has(line));
}

/** Whether an old failure may hold a new one. Getting further, or another result at the same line, is not worse. */
function isWorse(failure: Failure, earlier: Failure, hasNamesake: boolean): boolean {
  const saysMore = lengthOf(failure) > lengthOf(earlier);
  if (!saysNew(earlier, failure)) return saysMore;
  const [was, now] = [placeInTest(earlier)?.line ?? 0, placeInTest(failure)?.line ?? 0];
  // With no place, as in bats and Perl's TAP, nothing shows that it is the same check.
  if (hasNamesake || failure.locations.length === 0) return saysNew(failure, earlier);
  // Go gives a line to each row of a table that fails. Elsewhere, a longer message is another result.
  const hasMoreRows = saysMore && !!placeInTest(failure)?.file.endsWith('.go');
  return (now > 0 && now < was) || (now === was && hasMoreRows);
}

function otherWayText(failure?: Failure): string {
  const name = failure?.kind === 'test' ? `${failure.test}: ` : '';
  const now = failure ? ` Now: ${oneLine(name + gistOf(failure.assertion))}` : '';
  return `They failed before too, but in another way, which may hide a new failure.${now}`;
}

/** A check that fails without ending its test: in Go, testify, Vitest, Playwright and tape. */
const GOES_ON = /\b[tb]\.Errorf?\(|\bassert\.\w+\(t,|\.soft\(|^\s*s?t\.[a-z]\w*\(/;

/**
 * An old failure that moves to a later line has usually got further. It is in doubt if the later check ran before too:
 * the earlier check does not end its test, or another test below has the same title. One in a loop is in doubt if it
 * may be of another row, and a program if it may have stopped. `again` gives a second run of the change.
 */
export async function withLaterChecks(
  sorted: Sorting,
  change: Change,
  before?: TestRun,
  again?: () => Promise<TestRun>,
): Promise<Sorting> {
  if (!before || sorted.doubt || sorted.old.length === 0) return sorted;
  const partners = partnersIn(before, { failures: sorted.old });
  const doubting = (failure: Failure, doubt = otherWayText(failure)) => ({
    ...sorted,
    old: sorted.old.filter((one) => one !== failure),
    doubt,
  });
  for (const [failure, earlier] of partners) {
    const place = placeInTest(earlier);
    if (!place || (placeInTest(failure)?.line ?? 0) <= place.line || !saysNew(failure, earlier)) continue;
    const [check = '', ...below] = (await change.before.read(place.file)).split('\n').slice(place.line - 1);
    const title = new RegExp(`\\b(?:it|test)\\((["'\`])${escaped(ownTitleOf(failure.test))}\\1`);
    if (GOES_ON.test(check) || below.some((line) => title.test(line))) return doubting(failure);
  }
  const stopped = sorted.broken.length === 0 && stoppedDoubt(change, sorted.old);
  if (stopped) return { ...sorted, doubt: stopped };
  const repeat = async (failure: Failure) =>
    again && partnersIn(await again(), { failures: sorted.old }).get(failure);
  const row = await (await import('./rows/doubt')).rowInDoubt(partners, change, repeat);
  return row ? doubting(row.failure, row.doubt) : sorted;
}

/** A failure that names no line is put in the file that its name starts with, which may be a package's own path. */
export async function withPlaces<Sorted extends SortedTests>(
  sorted: Sorted,
  { after }: Change,
): Promise<Sorted> {
  let paths: Promise<string[]> | undefined;
  async function placed(failure: Failure): Promise<Failure> {
    const named = /^\S+?\.\w+(?=$|::| )/.exec(failure.test)?.[0];
    if (!named || failure.locations.length > 0) return failure;
    const files = (await after.version(named))
      ? [named]
      : (await (paths ??= after.paths())).filter((path) => path.endsWith(`/${named}`));
    return { ...failure, locations: files.length === 1 ? files.map((file) => ({ file, line: 1 })) : [] };
  }
  const all = (failures: Failure[]) => Promise.all(failures.map(placed));
  const { broken, added, old, flaky } = sorted;
  return {
    ...sorted,
    broken: await all(broken),
    added: await all(added),
    old: await all(old),
    flaky: await all(flaky),
  };
}

const stemOf = (path: string) => posix.parse(path).name;
const titleOf = (test: string) =>
  test
    .replace(/\[.*/s, '')
    .split(/\s/.test(test) ? / [>›] / : /::|\./)
    .at(-1) ?? test;

/** Corrects what the names of tests suggest, by the test files that the change adds, moves and edits. */
export async function withTestFiles<Sorted extends SortedTests>(
  sorted: Sorted,
  change: Change,
): Promise<Sorted> {
  const { broken, added, old, fixed } = sorted;
  if (broken.length + added.length + old.length === 0) return sorted;
  const files = change.files.filter(({ role }) => role === 'test');
  const earlier = (await Promise.all(files.map(({ before }) => change.text(before)))).join('\n');
  const isIn = ({ locations }: Failure, path: string) =>
    locations.some(({ file }) => stemOf(file) === stemOf(path));

  // A new file that fails to load broke nothing that passed.
  const unloaded = broken.filter(
    ({ kind, test }) => kind === 'load' && files.some(({ path, before }) => !before && path === test),
  );
  // The base runs a new test too, if an ignored build of it lies in the project.
  const built = old.filter((failure) => {
    const title = titleOf(failure.test);
    const writes = ({ path, addedLines }: FileInChange) =>
      isIn(failure, path) && addedLines.some(({ text }) => text.includes(title));
    return failure.kind === 'test' && !earlier.includes(title) && files.some(writes);
  });
  // A test that has moved to another file has another name.
  const gone = fixed.filter((test) => files.some(({ path, after }) => !after && test.includes(stemOf(path))));
  const moved = [...broken, ...added].filter(
    (failure) =>
      gone.some((test) => titleOf(test) === titleOf(failure.test)) &&
      files.some(({ path, before }) => !before && isIn(failure, path)),
  );
  const without = (all: Failure[], some: Failure[]) => all.filter((failure) => !some.includes(failure));
  return {
    ...sorted,
    broken: without(broken, [...unloaded, ...moved]),
    added: [...without(added, moved), ...unloaded, ...built],
    old: [...without(old, built), ...moved],
    fixed: fixed.filter((test) => !gone.includes(test)),
  };
}
