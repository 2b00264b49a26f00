// With `--only`, the one run of the whole suite. The baseline did not run the other tests.
import { notIn, wayOf } from '../testing/names';
import type { Failure } from '../testing/types';
import { tryAgain } from './chance';
import { jobIn } from './job';
import type { Run } from './run';
import { testCopy, testStartingCode, type Tested } from './testing';

/** Those of these failures that the starting code does not have. */
async function newAmong(run: Run, failures: Failure[]): Promise<{ fresh: Failure[]; flaky?: number }> {
  if (failures.length === 0) return { fresh: [] };
  let before = await testStartingCode(run, failures);
  // A test that needs others to run first fails by itself too, but in another way. A namesake may not have run.
  const names = new Set(before.failures.map(({ test }) => test));
  const ways = new Set(before.failures.map(wayOf));
  const unmatched = new Set(notIn(before, { failures }));
  const failsDifferently = (failure: Failure) =>
    names.has(failure.test) && (!ways.has(wayOf(failure)) || unmatched.has(failure));
  if (before.selected && failures.some(failsDifferently)) before = await testStartingCode(run, 'all');
  const fresh = notIn(before, { failures });
  if (fresh.length === 0) return { fresh };
  const { again, lasting } = await tryAgain(run, fresh);
  const flaky = fresh.length - lasting.length;
  if (lasting.length === 0 || again.selected || !before.selected) return { fresh: lasting, flaky };
  // They may fail only beside other tests, and have done so before.
  return { fresh: notIn(await testStartingCode(run, 'all'), { failures: lasting }), flaky };
}

/** The whole suite, with the failures that count against the change, and how many others it had before. */
export async function sweep(run: Run): Promise<{ whole: Tested; against: Failure[]; old: number }> {
  const whole = await testCopy(run, 'attempt', run.attempt.attempt, { only: 'all' });
  const asked = new Set(jobIn(run, whole).filter(({ kind }) => kind === 'test'));
  const others = whole.failures.filter((failure) => !asked.has(failure));
  const { fresh, flaky = 0 } = await newAmong(run, others);
  return { whole, against: [...asked, ...fresh], old: others.length - fresh.length - flaky };
}
