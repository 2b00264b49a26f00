import type { Place } from '../guards/context';
import { isManifest } from '../testing/paths';
import { runTests } from '../testing/run';
import type { Failure, TestRun } from '../testing/types';
import type { EventOf } from '../track/events';
import { MINUTE_MS } from './limits';
import type { Run } from './run';

/** A run of the tests, with the hooks and config of git that they wrote. */
export type Tested = TestRun & { gitTampering?: string[] };

const FAILURES_RECORDED = 20;

async function execute(run: Run, command: string, report?: string): Promise<Tested> {
  const timeoutMs = run.inputs.settings.limits.test_minutes * MINUTE_MS;
  const { signal, site } = run;
  const inPlace = (place: Place) =>
    runTests({
      ...place,
      command: place.command(command),
      report,
      signal,
      timeoutMs,
      touched: [...site.touched],
    });
  const { result, gitTampering } = await run.visit(inPlace);
  return { ...(await redacted(run, result)), gitTampering };
}

/** A test's name can hold its parameters. Names are compared between runs, so they lose only credentials. */
async function redacted({ redact, redactor: { hideCredentials } }: Run, result: TestRun): Promise<TestRun> {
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

/** Runs `setup` if a manifest was changed or restored since the last tests. A failure stands in for their result. */
async function setUp(run: Run, attempt?: number): Promise<Tested | undefined> {
  const { setup } = run.inputs.settings;
  if (setup === undefined || ![...run.site.untested].some(isManifest)) return undefined;
  await run.emit({ type: 'activity', doing: 'setup', attempt });
  const result = await execute(run, setup);
  if (result.exitCode === 0) return undefined;
  const assertion = `The setup command \`${setup}\` failed, so no test ran.`;
  const failure: Failure = { kind: 'crash', test: 'setup', exception: null, assertion, locations: [] };
  return {
    ...result,
    gitTampering: [],
    status: 'failed',
    complete: false,
    failures: [failure, ...result.failures.filter(({ assertion: said }) => said !== '')],
    output: `${assertion}\n${result.output}`,
  };
}

/** Tests what the copy holds, and records the result. */
export async function testCopy(
  run: Run,
  purpose: EventOf<'tests'>['purpose'],
  attempt?: number,
): Promise<Tested> {
  let result: Tested | undefined = await setUp(run, attempt);
  if (!result) {
    run.site.untested.clear();
    await run.emit({ type: 'activity', doing: 'tests', attempt });
    result = await execute(run, run.inputs.test, run.inputs.settings.test_report);
  }
  const { status, runner, fingerprint, failures, counts, ms } = result;
  await run.emit({
    type: 'tests',
    purpose,
    attempt,
    status,
    runner,
    fingerprint,
    failing: failures.length,
    failures: failures.slice(0, FAILURES_RECORDED),
    counts,
    ms,
    output: await run.attach('output', result.output),
  });
  return result;
}
