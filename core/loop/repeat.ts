// No Cog is paid for a failure until it has been seen twice, and is known not to be Gatehouse's own doing.
import { listText } from '../report/words';
import { notIn } from '../testing/names';
import { targetOf } from '../testing/targets';
import type { Failure } from '../testing/types';
import type { Run } from './run';
import { adjust, testAlone, testCopy, type Tested } from './testing';

/** A suite that takes less than this is run whole: starting its runner is most of the time. */
export const QUICK_MS = 1500;
/** A selection is used when it takes no more than this share of the whole suite's time. */
const WORTHWHILE = 0.75;
const MINDS_CI = /\bCI\b|[Ss]napshot.* (?:not written|mismatched)/;

const wayOf = ({ test, exception, locations }: Failure) => JSON.stringify([test, exception, locations[0]]);

/**
 * Runs the failures of a slow suite by themselves, and says whether they failed again. If they did, and quickly,
 * the attempts that start from here are tried on them first.
 */
export async function focusOn(run: Run, whole: Tested, attempt?: number): Promise<boolean> {
  if (whole.selected || whole.ms < QUICK_MS || whole.command !== undefined) return false;
  const alone = await testAlone(run, 'repeat', attempt, whole.failures);
  if (!alone || notIn(alone, whole).length > 0) return false;
  const { goal, only } = run.inputs;
  // A test that needs others to run first fails by itself too, but in another place.
  const ways = new Set(alone.failures.map(wayOf));
  const standsAlone = alone.selected && whole.failures.every((failure) => ways.has(wayOf(failure)));
  if (standsAlone && alone.ms <= WORTHWHILE * whole.ms && goal === undefined && !only)
    await run.remember(`focus-${run.latest}`, alone);
  return true;
}

/** The baseline without `CI`, if that mends some of it. The variable is then left unset for the rest of the run. */
async function withoutCi(run: Run, tests: Tested): Promise<Tested | undefined> {
  const sources = tests.failures.slice(0, 20).map((failure) => targetOf(failure, run.inputs.root).source());
  const mayMind = MINDS_CI.test(tests.output) || sources.some((source) => /\bCI\b/.test(source));
  if (run.env.CI || !mayMind) return undefined;
  await adjust(run, { withoutCi: true });
  // A runner that starts to watch is not waited for.
  const plain = await testCopy(run, 'plain', undefined, { timeoutMs: 3 * tests.ms + 10_000 });
  const mended = notIn(plain, tests).filter(({ kind }) => kind !== 'crash' || plain.status === 'passed');
  if (mended.length > 0 && notIn(tests, plain).length === 0) {
    await run.notice('info', `Only with CI=true do these fail, so it is left unset: ${namesOf(mended)}.`);
    return plain;
  }
  await adjust(run, { withoutCi: false });
  return undefined;
}

const namesOf = (failures: Failure[]) => listText(failures.map(({ test }) => test));

/** The baseline, with only the failures that a second run bears out, and the names of the others. */
export async function repeated(run: Run, first: Tested): Promise<{ tests: Tested; flaky?: string }> {
  // Waiting for a second time-out would cost more than an attempt.
  if (first.status !== 'failed' || first.timedOut) return { tests: first };
  // A test that passes by itself may still fail every time beside the others, so only the whole suite can tell.
  const second = (await focusOn(run, first)) ? first : await testCopy(run, 'repeat');
  const isNamed = ({ kind }: Failure) => kind === 'test' || second.status === 'passed';
  const ranAgain = ({ test }: Failure) => !second.cutShort || second.passed.includes(test);
  const passedLater = notIn(second, first).filter(isNamed).filter(ranAgain);
  const failedLater = first.complete ? notIn(first, second).filter(isNamed) : [];
  const flaky = [...passedLater, ...failedLater];
  if (flaky.length === 0) return { tests: (await withoutCi(run, first)) ?? first };

  const names = flaky.map(({ test }) => test);
  await adjust(run, { flaky: names });
  const failures = second.failures.filter(({ test }) => !names.includes(test));
  const status = second.status === 'failed' && failures.length === 0 ? 'passed' : second.status;
  const tests = { ...second, status, failures, gitTampering: first.gitTampering };
  if (failures.length > 0) await focusOn(run, tests);
  return { tests, flaky: namesOf(flaky) };
}
