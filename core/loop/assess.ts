import { compareTests } from '../testing/compare';
import { namesOf, notIn } from '../testing/names';
import { isTestFile } from '../testing/paths';
import type { Failure, TestRun } from '../testing/types';
import { onlyUncovers, type Written } from '../testing/uncovered';

/** What an attempt's tests are held to. */
export interface Standard {
  /** `all`: every test passes. Otherwise the run whose passing tests must still pass, or `nothing`. */
  heldTo: 'all' | 'nothing' | TestRun;
  baseline: TestRun;
  /** The tests of the attempt's starting state. */
  step: TestRun;
  /** The lines that the attempt wrote. Absent for a planned task, which is done whole or not at all. */
  written?: Written;
  /** Those of a run's failures that must go, though they were there before. */
  job?(tests: TestRun): Failure[];
  /** For a goal with no plan, the files that the attempt changed: nothing else says when such a goal is done. */
  unplanned?: string[];
}

export type Assessment =
  | { met: true }
  /** `vanished`: the note says which tests no longer run. */
  | { met: false; worthKeeping: boolean; note?: string; vanished?: true };

/** No test broke, and no new one fails. */
function failsOnlyAsBefore(tests: TestRun, before: TestRun): boolean {
  const known = new Set(before.failures.map(({ test }) => test));
  const isOld = notIn(before, tests).every(({ kind, test }) => kind !== 'test' && known.has(test));
  return isOld && compareTests(before, tests).brokeAny === false;
}

/** A goal is not met by an attempt that adds no test, fixes none, and only changes how the failing ones fail. */
function stillAtWork(tests: TestRun, { baseline, unplanned }: Standard): boolean {
  return (
    unplanned !== undefined &&
    tests.fingerprint !== baseline.fingerprint &&
    !compareTests(baseline, tests).fixedAny &&
    !unplanned.some(isTestFile)
  );
}

const vanishedAs = (note: string): Assessment => ({ met: false, worthKeeping: false, note, vanished: true });

export function assess(tests: TestRun, standard: Standard): Assessment {
  const { heldTo, baseline, step, written } = standard;
  if (heldTo === 'nothing') return { met: true };
  if (tests.status === 'broken')
    return { met: false, worthKeeping: false, note: 'The test command no longer starts.' };
  if (tests.status === 'empty') {
    return heldTo !== 'all' && heldTo.status === 'empty' ? { met: true } : vanishedAs('No test ran.');
  }
  // A selection that finds no test falls back on the whole suite.
  if (baseline.selected && !tests.selected && tests.failures[0]?.kind !== 'crash')
    return vanishedAs('The tests that were asked for no longer run.');
  const { vanished } = compareTests(baseline, tests);
  if (vanished) return vanishedAs(vanished);
  if (tests.status === 'passed') {
    const fresh = tests.isMasked ? notIn(baseline, tests) : [];
    const note = `The command exits with 0, but these tests now fail: ${namesOf(fresh)}.`;
    return fresh.length === 0 ? { met: true } : { met: false, worthKeeping: false, note };
  }
  const isDone = !standard.job?.(tests).length;
  if (heldTo !== 'all' && isDone && failsOnlyAsBefore(tests, heldTo) && !stillAtWork(tests, standard))
    return { met: true };
  const sinceStep = compareTests(step, tests);
  const onlyFixes = sinceStep.brokeAny === false && sinceStep.fixedAny;
  return { met: false, worthKeeping: onlyFixes || (!!written && onlyUncovers(step, tests, written)) };
}
