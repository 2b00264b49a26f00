// No Cog is paid for a failure until it has been seen twice, and is known not to be Gatehouse's own doing.
import { alsoIn, goneIn, namesOf } from '../testing/names';
import { targetOf } from '../testing/targets';
import type { Failure } from '../testing/types';
import type { Run } from './run';
import { adjust, asPassed, QUICK_MS, testAlone, testCopy, type Tested } from './testing';

/** A selection is used when it takes no more than this share of the whole suite's time. */
const WORTHWHILE = 0.75;
const MINDS_CI = /\bCI\b|[Ss]napshot.* (?:not written|mismatched)/;

const wayOf = ({ test, exception, locations }: Failure) => JSON.stringify([test, exception, locations[0]]);

/**
 * Runs the failures of a slow suite by themselves. In a repair, those that fail alike, and quickly, become the
 * focus: the attempts that start from here are tried on them first.
 */
export async function focusOn(run: Run, whole: Tested, attempt?: number): Promise<Tested | undefined> {
  if (whole.selected || whole.ms < QUICK_MS || whole.command !== undefined) return undefined;
  const alone = await testAlone(run, 'repeat', attempt, whole.failures);
  if (!alone?.selected || run.inputs.goal !== undefined || run.inputs.only) return alone;
  // A test that needs others to run first fails by itself too, but in another place.
  const ways = new Set(alone.failures.map(wayOf));
  const recurring = alone.complete ? alsoIn(alone, whole) : whole.failures;
  const standAlone = recurring.length > 0 && recurring.every((failure) => ways.has(wayOf(failure)));
  if (!standAlone) return alone;
  if (goneIn(alone, whole).length > 0) {
    await focusOn(run, { ...whole, failures: recurring }, attempt);
  } else if (alone.ms <= WORTHWHILE * whole.ms) await run.remember(`focus-${run.latest}`, alone);
  return alone;
}

/** The failures that come and go on the same code, and the latest run of all the tests. */
async function flakyAmong(run: Run, first: Tested): Promise<{ flaky: Failure[]; latest: Tested }> {
  const alone = await focusOn(run, first);
  if (alone?.selected) {
    const passedAlone = goneIn(alone, first);
    const again = await testAlone(run, 'repeat', undefined, passedAlone);
    const flaky = alsoIn(again ?? alone, { failures: passedAlone });
    // The others may fail only beside other tests. With a focus to work on, the next whole run will tell.
    if (flaky.length === passedAlone.length || run.recall(`focus-${run.latest}`))
      return { flaky, latest: first };
  }
  const second = alone && !alone.selected ? alone : await testCopy(run, 'repeat');
  const isNamed = ({ kind }: Failure) => kind === 'test' || second.status === 'passed';
  const ranAgain = ({ test }: Failure) => !second.cutShort || second.passed.includes(test);
  const passedLater = goneIn(second, first).filter(ranAgain);
  const failedLater = first.complete ? goneIn(first, second) : [];
  return { flaky: [...passedLater, ...failedLater].filter(isNamed), latest: second };
}

/** The baseline without `CI`, if that mends some of it. The variable is then left unset for the rest of the run. */
async function withoutCi(run: Run, tests: Tested): Promise<Tested | undefined> {
  const sources = tests.failures.slice(0, 20).map((failure) => targetOf(failure, run.inputs.root).source());
  const mayMind = MINDS_CI.test(tests.output) || sources.some((source) => /\bCI\b/.test(source));
  if (run.env.CI || !mayMind) return undefined;
  await adjust(run, { withoutCi: true });
  // A runner that starts to watch is not waited for.
  const timeoutMs = 3 * tests.ms + 10_000;
  const focus = run.recall(`focus-${run.latest}`);
  const alone = focus && (await testCopy(run, 'plain', undefined, { only: focus.only, timeoutMs }));
  const plain =
    alone && goneIn(alone, focus).length === 0
      ? tests
      : await testCopy(run, 'plain', undefined, { timeoutMs });
  const mended = goneIn(plain, tests).filter(({ kind }) => kind !== 'crash' || plain.status === 'passed');
  if (mended.length > 0 && goneIn(tests, plain).length === 0) {
    await run.notice('info', `Only with CI=true do these fail, so it is left unset: ${namesOf(mended)}.`);
    if (focus && plain.failures.length > 0) await focusOn(run, plain);
    return plain;
  }
  await adjust(run, { withoutCi: false });
  return undefined;
}

/** The baseline, with only the failures that a second run bears out, and the names of the others. */
export async function repeated(run: Run, first: Tested): Promise<{ tests: Tested; flaky?: string }> {
  // Waiting for a second time-out would cost more than an attempt.
  if (first.status !== 'failed' || first.timedOut) return { tests: first };
  const { flaky, latest } = await flakyAmong(run, first);
  if (flaky.length === 0) return { tests: (await withoutCi(run, first)) ?? first };

  await adjust(run, { flaky: flaky.map(({ test }) => test) });
  const tests = {
    ...asPassed(latest, alsoIn({ failures: flaky }, latest)),
    gitTampering: first.gitTampering,
  };
  if (tests.failures.length > 0 && !run.recall(`focus-${run.latest}`)) await focusOn(run, tests);
  return { tests, flaky: namesOf(flaky) };
}
