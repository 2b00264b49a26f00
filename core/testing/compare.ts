import { listText } from '../text';
import { notIn, ownTitleOf, partnersIn, titlesOf } from './names';
import { isTestFile } from './paths';
import type { Failure, TestComparison, TestRun } from './types';

/** These may print nothing at all when they pass, as `mvn -q` does. */
const QUIET_ON_SUCCESS = /generic|maven|gradle|junit-xml/;
/** Tells a file that gave no tests at all from one whose tests ran before its tear-down failed. */
const NEVER_LOADED = /import|module|syntax|resolve/i;
const COMPILES_ONLY = /tsc|checker/;

const listOf = (tests: string[]) => listText(tests, 5);

/** One run, arranged for looking tests up. */
interface Side {
  run: TestRun;
  failing: Set<string>;
  unloaded: Failure[];
  passed: (test: string) => boolean;
  skipped: (test: string) => boolean;
  /** Every test that passed is named, so one that is not named did not pass. */
  namesEveryPass: boolean;
  /** How many tests ran to a verdict, when the runner gives totals. */
  ran?: number;
}

interface Absence {
  absent: string[];
  /** At least as many tests have new names. */
  replaced: boolean;
}

/** Says what changed between two runs of one command, claiming only what their output shows. */
export function compareTests(earlier: TestRun, later: TestRun): TestComparison {
  const [before, after] = [sideOf(earlier), sideOf(later)];
  if (later.status === 'broken') return { brokeAny: true, fixedAny: false, broken: [], fixed: [] };
  const hidesTests = hides(before, after);
  const gone = namesNotIn(after, before, 'test').filter((test) => !after.failing.has(test));
  const shownPassing = (test: string) => after.passed(test) && !before.passed(test);
  const absence = hidesTests ? undefined : absenceOf(before, after);
  const vanished = whatVanished(before, after, { gone, hidesTests, absence });
  const fixed = hidesTests || vanished ? gone.filter(shownPassing) : [...gone, ...mendedLoads(before, after)];
  const { broken, unsure } = breakage(before, after);
  const pairs = later.failures.some(({ program }) => program) ? [...partnersIn(earlier, later)] : [];
  const hasOtherOutput = pairs.some(([now, was]) => now.program?.printed !== was.program?.printed);
  const mayHoldMore = printsOtherwise(earlier, later, gone.length > 0) || hasOtherOutput;
  const lostPasses = (later.counts?.passed ?? Infinity) < (earlier.counts?.passed ?? 0);
  const nowFails = earlier.status === 'passed' && later.status === 'failed';
  const nowPasses = earlier.status === 'failed' && later.status === 'passed' && !vanished;

  let brokeAny: boolean | null = false;
  if (broken.length > 0 || (nowFails && (hidesTests || unsure))) brokeAny = true;
  else if (later.status !== 'passed' && (hidesTests || unsure || lostPasses || mayHoldMore)) brokeAny = null;
  return {
    brokeAny,
    fixedAny: fixed.length > 0 || nowPasses,
    broken,
    fixed,
    ...(vanished ? { vanished } : !hidesTests && unaccounted(before, after, absence)),
  };
}

function sideOf(run: TestRun): Side {
  const failing = new Set(run.failures.filter(({ kind }) => kind === 'test').map(({ test }) => test));
  const { counts } = run;
  return {
    run,
    failing,
    unloaded: run.failures.filter(({ kind }) => kind === 'load'),
    passed: lookUp(run.passed),
    skipped: lookUp(run.skipped),
    namesEveryPass: !!counts && run.runner !== 'generic' && run.passed.length >= counts.passed,
    // Runners count subtests and load errors among the failed, which the names do not.
    ran: counts ? counts.passed + (run.runner === 'generic' ? counts.failed : failing.size) : undefined,
  };
}

/** Runners that print a tree name a failure by its whole path, and other tests by their last part. */
export function lookUp(names: string[]): (test: string) => boolean {
  const known = new Set(names);
  return (test) =>
    known.has(test) || [...test.matchAll(/ [>›] /g)].some(({ index }) => known.has(test.slice(index + 3)));
}

/** Whether the later run kept tests from running, beyond files that did not load before either. */
function hides(before: Side, after: Side): boolean {
  if (after.run.status === 'passed') return false;
  const unloadedBefore = new Set(before.unloaded.map(({ test }) => test));
  if (after.unloaded.some(({ test }) => !unloadedBefore.has(test))) return true;
  if (!after.run.cutShort) return false;
  const earlierTests = [...before.failing, ...before.run.passed];
  // If the earlier run stopped early too, the later one hides nothing as long as it names the same tests.
  const onlyCompiled = before.unloaded.length > 0 && before.unloaded.length === before.run.failures.length;
  const namedAll =
    (before.run.complete || (before.run.cutShort && !after.run.timedOut)) &&
    (before.namesEveryPass || (!before.run.counts && (before.run.passed.length > 0 || onlyCompiled)));
  return !namedAll || !earlierTests.every((test) => after.failing.has(test) || after.passed(test));
}

function namesNotIn(other: Side, side: Side, kind: Failure['kind']): string[] {
  const failures = notIn(other.run, side.run).filter((failure) => failure.kind === kind);
  return [...new Set(failures.map(({ test }) => test))];
}

function breakage(before: Side, after: Side): { broken: string[]; unsure: boolean } {
  const unloaded = before.unloaded.map(({ test }) => test);
  const couldNotPass = (test: string) =>
    before.namesEveryPass || before.skipped(test) || unloaded.some((file) => test.startsWith(file));
  const fresh = namesNotIn(before, after, 'test');
  // A further failure under a name that failed before is of a subtest, a soft assertion or a namesake.
  const suspects = fresh.filter(
    (test) => before.passed(test) || before.failing.has(test) || !couldNotPass(test),
  );
  // When no test was added, one that fails now and did not before must have passed.
  const noneAdded = before.run.complete && before.ran !== undefined && (after.ran ?? Infinity) <= before.ran;
  const broken = suspects.filter((test) => noneAdded || before.passed(test));
  const newLoads = namesNotIn(before, after, 'load');
  if (before.run.status !== 'empty' && !before.run.cutShort) {
    broken.push(...newLoads.filter((file) => !unloaded.includes(file)));
  }
  const unnamedFailures =
    after.run.failures.some(({ kind }) => kind === 'crash') &&
    after.run.fingerprint !== before.run.fingerprint;
  // A test that an early stop kept from running may have been a passing one.
  const wasHidden = before.run.cutShort && before.ran !== undefined && before.ran > 0 && fresh.length > 0;
  return { broken, unsure: suspects.length > 0 || newLoads.length > 0 || unnamedFailures || wasHidden };
}

/** Whether an unknown runner prints a new line about its failures, or another number of lines while no failure is gone. */
function printsOtherwise({ printed: said }: TestRun, { printed: says }: TestRun, anyGone: boolean): boolean {
  if (!said || !says) return false;
  const known = new Set(said);
  return says.some((line) => !known.has(line)) || (!anyGone && says.length !== said.length);
}

/** Load errors that are gone count as fixed once more tests pass, or where the runner only compiles. */
function mendedLoads(before: Side, after: Side): string[] {
  const morePass =
    COMPILES_ONLY.test(before.run.runner) ||
    (after.run.counts?.passed ?? Infinity) > (before.run.counts?.passed ?? 0);
  return morePass && after.unloaded.length < before.unloaded.length ? namesNotIn(after, before, 'load') : [];
}

/** The earlier tests that the later run does not name. Undefined where the output cannot tell. */
function absenceOf(before: Side, after: Side): Absence | undefined {
  // Go gives no totals for a package that exits before its tests, but still names every test that ran.
  const namesAll =
    after.namesEveryPass || (after.run.runner === 'go' && before.namesEveryPass && !!before.ran);
  if (!namesAll) return undefined;
  const [old, now] = [testsRun(before), testsRun(after)];
  // Node's runner names a suite among the passing tests, and a failing one only in the names of its tests.
  const suitesOf = ({ failing }: Side) => [...failing].flatMap((test) => titlesOf(test).slice(0, -1));
  const absent = notAmong(old, [...now, ...suitesOf(after)]);
  // Node's runner reports a file that ran no test as one test.
  const arrived = notAmong(now, [...old, ...suitesOf(before)]).filter(
    (test) => !/^\S+\.[cm]?[jt]s$/.test(test),
  );
  const replaced = arrived.length >= absent.length && !absent.some(after.skipped);
  return { absent, replaced };
}

const testsRun = ({ failing, run }: Side) => [...failing, ...run.passed];
const withoutParameters = (test: string) => test.replace(/\[.*\]$/s, '');

function notAmong(tests: string[], others: string[]): string[] {
  const known = new Set(others.map(ownTitleOf));
  return tests.filter((test) => !known.has(ownTitleOf(test)));
}

function unaccounted(before: Side, after: Side, absence?: Absence): Pick<TestComparison, 'renamed' | 'lost'> {
  if (absence?.absent.length) {
    const { absent, replaced } = absence;
    return replaced
      ? { renamed: absent }
      : { lost: `Tests that ran before no longer do: ${listOf(absent)}.` };
  }
  // Failing tests of one name count once in `ran`, so the runner's own totals must agree.
  const totalOf = ({ run: { counts } }: Side) => (counts?.passed ?? 0) + (counts?.failed ?? 0);
  const fewer =
    !after.run.cutShort && (after.ran ?? Infinity) < (before.ran ?? 0) && totalOf(after) < totalOf(before);
  return fewer ? { lost: `Fewer tests run (${after.ran}, from ${before.ran}).` } : {};
}

function whatVanished(
  before: Side,
  after: Side,
  seen: { gone: string[]; hidesTests: boolean; absence?: Absence },
): string | undefined {
  const unproven = seen.gone.filter((test) => !after.passed(test) || before.passed(test));
  const skipped = unproven.filter((test) => after.skipped(test) && !before.skipped(test));
  if (skipped.length > 0) return `Tests that failed before are now skipped: ${listOf(skipped)}.`;
  if (seen.hidesTests) return undefined;
  if (after.run.status === 'passed' || (after.run.exitCode === 0 && before.run.exitCode !== 0)) {
    const still = [...before.failing].filter((test) => after.failing.has(test));
    if (still.length > 0) return `The command exits with 0, but these tests still fail: ${listOf(still)}.`;
    const lostTotals = before.run.counts && !after.run.counts && !QUIET_ON_SUCCESS.test(before.run.runner);
    if (before.run.status === 'failed' && lostTotals && after.run.runner !== 'go') {
      return 'The command exits with 0, but the test runner no longer reaches its totals.';
    }
  }
  const absent = new Set(seen.absence?.absent);
  const stillRun = new Set(testsRun(after).map(withoutParameters));
  // A test's parameters may come from the code under test, so one of its cases may rightly be gone.
  const missing = seen.gone.filter((test) => absent.has(test) && !stillRun.has(withoutParameters(test)));
  if (missing.length > 0 && !seen.absence?.replaced)
    return `Tests that failed before no longer run: ${listOf(missing)}.`;
  const skipsMore = (after.run.counts?.skipped ?? 0) > (before.run.counts?.skipped ?? 0);
  return vanishedByTotals(before, after, skipsMore ? unproven : unproven.filter((test) => !absent.has(test)));
}

function vanishedByTotals(before: Side, after: Side, unproven: string[]): string | undefined {
  const [was, now] = [before.run.counts, after.run.counts];
  if (!was || !now || before.ran === undefined || after.ran === undefined) return undefined;
  const names = unproven.length > 0 ? `: ${listOf(unproven)}` : '';
  const inDoubt =
    unproven.length > 0 ||
    (before.failing.size === 0 && before.unloaded.length === 0 && now.failed < was.failed);
  if (inDoubt && before.run.complete && now.skipped > was.skipped) {
    return `More tests are skipped (${now.skipped}, from ${was.skipped}), and nothing shows that those that failed now pass${names}.`;
  }
  if (inDoubt && after.ran < before.ran) {
    return `Fewer tests run (${after.ran}, from ${before.ran}), and nothing shows that those that failed now pass${names}.`;
  }
  const files = before.unloaded
    .filter(({ test, assertion }) => isTestFile(test) && NEVER_LOADED.test(assertion))
    .map(({ test }) => test);
  const loadsNow = files.length > 0 && after.unloaded.length === 0 && !COMPILES_ONLY.test(before.run.runner);
  if (loadsNow && after.ran <= before.ran)
    return `A test file that failed to load now adds no test: ${listOf(files)}.`;
  return undefined;
}
