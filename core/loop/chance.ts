// A change is not sent back for a test that failed by chance.
import { compareTests } from '../testing/compare';
import { alsoIn, namesOf, notIn } from '../testing/names';
import type { Failure, TestRun } from '../testing/types';
import type { Run } from './run';
import { adjust, MOST_TRIES, testCopy, type Tested } from './testing';

/**
 * Runs an attempt's failures again, and gives the last run that this took. Passing by themselves does not clear
 * them, since the change may break them only beside other tests.
 */
export async function tryAgain(run: Run, failures: Failure[]): Promise<{ again: Tested; recur: boolean }> {
  const { attempt } = run.attempt;
  const recurIn = (tests: Tested) =>
    tests.cutShort || tests.status === 'broken' || alsoIn(tests, { failures }).length > 0;
  let again = await testCopy(run, 'repeat', attempt, { only: failures });
  if (again.selected && !recurIn(again)) again = await testCopy(run, 'rerun', attempt, { only: 'all' });
  if (recurIn(again)) return { again, recur: true };
  const flaky = [...(run.recall('testing')?.flaky ?? []), ...failures.map(({ test }) => test)];
  await adjust(run, { flaky });
  await run.warn(`These tests failed once, and then passed. They count as flaky: ${namesOf(failures)}.`);
  return { again, recur: false };
}

/** The attempt's run of the whole suite, or a later one if the tests that it seemed to break then pass. */
export async function pastChance(run: Run, first: Tested, step: TestRun): Promise<Tested> {
  let tests = first;
  for (let tries = 1; tries < MOST_TRIES && !tests.selected; tries++) {
    const { broken, fixedAny } = compareTests(step, tests);
    const fresh = notIn(step, tests);
    const allPassedBefore = fresh.every(({ kind, test }) => kind === 'test' && broken.includes(test));
    const isWorthSaving = fixedAny || run.inputs.goal !== undefined;
    if (fresh.length === 0 || !allPassedBefore || !isWorthSaving) break;
    const { again, recur } = await tryAgain(run, fresh);
    if (recur) break;
    tests = { ...again, gitTampering: first.gitTampering };
  }
  return tests;
}
