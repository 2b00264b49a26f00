// With `--only`, the one run of the whole suite. Nothing is known of its other tests until then.
import { notIn } from '../testing/names';
import type { Failure } from '../testing/types';
import { jobIn } from './job';
import type { Run } from './run';
import { testCopy, type Tested } from './testing';

async function onStartingCode(run: Run, only: Failure[] | 'all'): Promise<Tested> {
  await run.site.moveTo(run.marks.start);
  const tests = await testCopy(run, 'verify', run.attempt.attempt, { only });
  await run.site.moveTo(run.latest);
  return tests;
}

/** Those of these failures that the starting code does not have. */
async function newAmong(run: Run, failures: Failure[]): Promise<Failure[]> {
  if (failures.length === 0) return [];
  const before = await onStartingCode(run, failures);
  const fresh = notIn(before, { failures });
  if (fresh.length === 0 || !before.selected) return fresh;
  const alone = await testCopy(run, 'repeat', run.attempt.attempt, { only: fresh });
  if (notIn(alone, { failures: fresh }).length < fresh.length) return fresh;
  // They fail only beside other tests, as they may have done before.
  return notIn(await onStartingCode(run, 'all'), { failures });
}

/** The whole suite, with the failures that count against the change, and how many others it had before. */
export async function sweep(run: Run): Promise<{ whole: Tested; against: Failure[]; old: number }> {
  const whole = await testCopy(run, 'attempt', run.attempt.attempt, { only: 'all' });
  const asked = new Set(jobIn(run, whole).filter(({ kind }) => kind === 'test'));
  const others = whole.failures.filter((failure) => !asked.has(failure));
  const fresh = await newAmong(run, others);
  return { whole, against: [...asked, ...fresh], old: others.length - fresh.length };
}
