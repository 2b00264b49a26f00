// A change is not sent back for a test that failed by chance.
import { compareTests } from '../testing/compare';
import { alsoIn, goneIn, namesOf, notIn } from '../testing/names';
import type { Failure, TestRun } from '../testing/types';
import { setAside } from './job';
import type { Run } from './run';
import { asPassed, MOST_TRIES, testCopy, type Tested } from './testing';

/**
 * Runs an attempt's failures again. Gives those that fail every time, and the last run. Passing by themselves does
 * not clear them, since the change may break them only beside other tests.
 */
export async function tryAgain(
  run: Run,
  failures: Failure[],
): Promise<{ lasting: Failure[]; again: Tested }> {
  const { attempt } = run.attempt;
  function stillIn(tests: Tested, some: Failure[]): Failure[] {
    const gone = tests.cutShort || tests.status === 'broken' ? [] : goneIn(tests, { failures: some });
    return some.filter((failure) => !gone.includes(failure));
  }
  let again = await testCopy(run, 'repeat', attempt, { only: failures });
  const failedAlone = stillIn(again, failures);
  let lasting = failedAlone;
  for (
    let tries = 2;
    tries < MOST_TRIES && again.selected && !again.cutShort && lasting.length > 0;
    tries++
  ) {
    again = await testCopy(run, 'repeat', attempt, { only: lasting });
    lasting = stillIn(again, lasting);
  }
  if (again.selected && lasting.length === 0) {
    // One that has both failed and passed by itself is flaky, whatever it does beside the others.
    const whole = await testCopy(run, 'rerun', attempt, { only: 'all' });
    again = asPassed(whole, alsoIn({ failures: failedAlone }, whole));
    lasting = stillIn(again, failures);
  }
  const flaky = again.selected ? [] : notIn({ failures: lasting }, { failures });
  if (flaky.length > 0)
    await run.warn(`These tests failed once, and then passed. They count as flaky: ${namesOf(flaky)}.`);
  return { lasting, again };
}

/** An attempt's run of the whole suite, without the failures that a second one does not bear out. */
export async function pastChance(run: Run, first: Tested, step: TestRun): Promise<Tested> {
  const { broken, fixedAny } = compareTests(step, first);
  const fresh = notIn(step, first);
  const allPassedBefore = fresh.every(({ kind, test }) => kind === 'test' && broken.includes(test));
  const doubtful = [...fresh, ...alsoIn({ failures: setAside(run, run.marks.step) }, first)];
  const isWorthSaving = fixedAny || run.inputs.goal !== undefined;
  if (first.selected || doubtful.length === 0 || !allPassedBefore || !isWorthSaving) return first;

  const { again } = await tryAgain(run, doubtful);
  if (again.selected || again.cutShort) return first;
  const passedFirst = compareTests(first, again).broken;
  const flaky = goneIn(first, again).filter(
    ({ kind, test }) => kind === 'test' && passedFirst.includes(test),
  );
  if (flaky.length > 0)
    await run.warn(`These tests passed, and then failed. They count as flaky: ${namesOf(flaky)}.`);
  return { ...asPassed(again, flaky), gitTampering: first.gitTampering, isPieced: flaky.length > 0 };
}
