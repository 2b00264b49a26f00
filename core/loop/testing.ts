import { type TestChoices, testPlace } from '../copy/testing';
import { selection } from '../testing/select';
import type { Wanted } from '../testing/targets';
import type { Failure, TestRun } from '../testing/types';
import type { EventOf } from '../track/events';
import { tellTests } from '../track/telling';
import { withGuards } from './bound-guards';
import type { Run } from './run';

export interface Tested extends TestRun {
  /** The hooks and config of git that the tests wrote. */
  gitTampering?: string[];
  /** What was selected. */
  only?: Wanted[];
  /** Set when the failures are a Guard's findings: the command that shows them. */
  command?: string;
  /** It is put together from two runs, each of which failed a test that the other passed. */
  isPieced?: boolean;
}

/** What the baseline has shown about how this project is to be tested. */
export interface Testing {
  /** The tests that stand for the suite, up to the end. */
  only?: string[];
  /** Tests that both failed and passed on the starting code. */
  flaky?: string[];
  withoutCi?: boolean;
  /** The required Guards whose findings are the job. */
  guards?: string[];
}

interface Options {
  only?: Wanted[] | 'all';
  timeoutMs?: number;
}

type Purpose = EventOf<'tests'>['purpose'];

/** A suite that takes less than this is run whole: starting its runner is most of the time. */
export const QUICK_MS = 1500;
/** A test that may be flaky counts as failing when it fails this often in a row. */
export const MOST_TRIES = 4;

export function adjust(run: Run, learnt: Testing): Promise<void> {
  return run.remember('testing', { ...run.recall('testing'), ...learnt });
}

/** A test's name can hold its parameters. Names are compared between runs, so they lose only credentials. */
export async function redacted(
  { redact, redactor: { hideCredentials } }: Run,
  result: TestRun,
): Promise<TestRun> {
  const hideAll = async (names: string[]) => {
    // One scan of them all is much quicker than one each, and nearly always finds nothing.
    const all = names.join('\n');
    return (await hideCredentials(all)) === all ? names : Promise.all(names.map(hideCredentials));
  };
  for (const failure of result.failures) {
    failure.test = await hideCredentials(failure.test);
    failure.assertion = await redact(failure.assertion);
  }
  return {
    ...result,
    passed: await hideAll(result.passed),
    skipped: await hideAll(result.skipped),
    output: await redact(result.output),
  };
}

async function testOnce(
  run: Run,
  purpose: Purpose,
  attempt: number | undefined,
  choices: TestChoices,
): Promise<Tested> {
  const { site, signal, inputs } = run;
  const onStart = (doing: 'setup' | 'tests') => run.emit({ type: 'activity', doing, attempt });
  const tester = { site, signal, onStart, settings: { ...inputs.settings, test: inputs.test } };
  const { result, gitTampering } = await run.visit((place) => testPlace(tester, place, choices));
  if (result.status !== 'passed') await run.redactor.trace(result.output);
  const tests = await redacted(run, result);
  await tellTests(run, tests, { purpose, attempt });
  return { ...tests, gitTampering, only: result.selected ? choices.only : undefined };
}

/** The run as it would be had these flaky tests passed. */
export function asPassed(tests: Tested, flaky: Failure[]): Tested {
  if (flaky.length === 0) return tests;
  const names = new Set(flaky.map(({ test }) => test));
  const failures = tests.failures.filter(({ test }) => !names.has(test));
  const { status, counts } = tests;
  return {
    ...tests,
    status: status === 'failed' && failures.length === 0 ? 'passed' : status,
    failures,
    passed: [...tests.passed, ...names],
    counts: counts && {
      ...counts,
      passed: counts.passed + names.size,
      failed: Math.max(counts.failed - names.size, 0),
    },
  };
}

/** Tests what the copy holds, and records the result. */
export async function testCopy(
  run: Run,
  purpose: Purpose,
  attempt?: number,
  options: Options = {},
): Promise<Tested> {
  const { flaky = [], guards = [], withoutCi, only: usual } = run.recall('testing') ?? {};
  const { only = usual, timeoutMs } = options;
  const given = {
    only: only === 'all' ? undefined : only,
    withoutCi,
    timeoutMs,
    uncached: purpose === 'confirm',
    // A repair must get past every step anyway.
    goesOn: run.inputs.goal !== undefined || run.inputs.only !== undefined,
  };
  let tests = await testOnce(run, purpose, attempt, given);
  // A flaky test is not tried by itself, since the change may break it for good beside other tests.
  for (let tries = 1; tries < MOST_TRIES && purpose !== 'reach'; tries++) {
    if (!tests.failures.some(({ test }) => flaky.includes(test))) break;
    tests = await testOnce(run, purpose === 'attempt' ? 'rerun' : purpose, attempt, given);
  }
  if (tests.status !== 'passed' || purpose === 'confirm' || purpose === 'guards') return tests;
  const due = run.inputs.active.guards.filter(({ id }) => guards.includes(id));
  return (await withGuards(run, tests, due, attempt)).tests;
}

/** Runs only these tests, or nothing where the command cannot be narrowed to them. */
export async function testAlone(run: Run, purpose: Purpose, attempt: number | undefined, only: Wanted[]) {
  const canSelect = selection(run.site.copy.root, run.inputs.test, only) !== undefined;
  return canSelect ? testCopy(run, purpose, attempt, { only }) : undefined;
}

/** Tests the starting code in the middle of an attempt, without what the attempt's code has written. */
export async function testStartingCode(run: Run, only?: Options['only']): Promise<Tested> {
  await run.site.dropWrittenByCommands();
  return run.site.whileAt(run.marks.start, () => testCopy(run, 'verify', run.attempt.attempt, { only }));
}
