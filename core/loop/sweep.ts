// With `--only`, the one run of the whole suite. Nothing is known of its other tests until then.
import { notIn } from '../testing/names';
import { steady } from '../testing/output/volatile';
import type { Failure } from '../testing/types';
import { listText } from '../text';
import { jobIn } from './job';
import type { Run } from './run';
import { testCopy, testStartingCode, type Tested } from './testing';

const wayOf = ({ test, assertion }: Failure) => `${test}\n${steady(assertion)}`;

/** Those of these failures that the starting code does not have. */
async function newAmong(run: Run, failures: Failure[]): Promise<{ fresh: Failure[]; flaky?: number }> {
  if (failures.length === 0) return { fresh: [] };
  let before = await testStartingCode(run, failures);
  // A test that needs others to run first fails by itself too, but in another way.
  const [ways, names] = [
    new Set(before.failures.map(wayOf)),
    new Set(before.failures.map(({ test }) => test)),
  ];
  if (before.selected && failures.some((failure) => names.has(failure.test) && !ways.has(wayOf(failure))))
    before = await testStartingCode(run, 'all');
  const fresh = notIn(before, { failures });
  if (fresh.length === 0) return { fresh };
  const failAgain = async (only: Failure[] | 'all') => {
    const again = await testCopy(run, 'repeat', run.attempt.attempt, { only });
    return again.cutShort || notIn(again, { failures: fresh }).length < fresh.length;
  };
  if (before.selected && (await failAgain(fresh))) return { fresh };
  if (!(await failAgain('all'))) {
    const names = listText(fresh.map(({ test }) => test));
    await run.notice('warning', `These tests failed once, and then passed. They count as flaky: ${names}.`);
    return { fresh: [], flaky: fresh.length };
  }
  // They may fail only beside other tests, and have done so before.
  return { fresh: before.selected ? notIn(await testStartingCode(run, 'all'), { failures }) : fresh };
}

/** The whole suite, with the failures that count against the change, and how many others it had before. */
export async function sweep(run: Run): Promise<{ whole: Tested; against: Failure[]; old: number }> {
  const whole = await testCopy(run, 'attempt', run.attempt.attempt, { only: 'all' });
  const asked = new Set(jobIn(run, whole).filter(({ kind }) => kind === 'test'));
  const others = whole.failures.filter((failure) => !asked.has(failure));
  const { fresh, flaky = 0 } = await newAmong(run, others);
  return { whole, against: [...asked, ...fresh], old: others.length - fresh.length - flaky };
}
