import { isManifest } from '../testing/paths';
import { runTests } from '../testing/run';
import type { Failure, TestRun } from '../testing/types';
import type { EventOf } from '../track/events';
import { MINUTE_MS } from './limits';
import type { Run } from './run';
import { keepingGitSetup } from './supervise';

const FAILURES_RECORDED = 20;

async function execute(run: Run, command: string, report?: string): Promise<TestRun> {
  const { root, settings } = run.inputs;
  const timeoutMs = settings.limits.test_minutes * MINUTE_MS;
  const { env, signal } = run;
  const result = await runTests({
    root,
    command,
    report,
    env,
    signal,
    timeoutMs,
    touched: [...run.tree.touched],
  });
  return redacted(run, result);
}

/** A test's name can hold its parameters. Names are compared between runs, so they lose only credentials. */
async function redacted({ redact, hideCredentials }: Run, result: TestRun): Promise<TestRun> {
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
async function setUp(run: Run, attempt?: number): Promise<TestRun | undefined> {
  const { setup } = run.inputs.settings;
  if (setup === undefined || ![...run.tree.untested].some(isManifest)) return undefined;
  await run.emit({ type: 'activity', doing: 'setup', attempt });
  const result = await execute(run, setup);
  if (result.exitCode === 0) return undefined;
  const assertion = `The setup command \`${setup}\` failed, so no test ran.`;
  const failure: Failure = { kind: 'crash', test: 'setup', exception: null, assertion, locations: [] };
  return {
    ...result,
    status: 'failed',
    complete: false,
    failures: [failure, ...result.failures.filter(({ assertion: said }) => said !== '')],
    output: `${assertion}\n${result.output}`,
  };
}

/** Tests the tree as it is, and records the result. */
export async function testTree(
  run: Run,
  purpose: EventOf<'tests'>['purpose'],
  attempt?: number,
): Promise<TestRun> {
  await run.tree.openTo('commands');
  let result = await setUp(run, attempt);
  if (!result) {
    run.tree.untested.clear();
    await run.emit({ type: 'activity', doing: 'tests', attempt });
    const test = () => execute(run, run.inputs.test, run.inputs.settings.test_report);
    result =
      attempt === undefined
        ? await test()
        : (await keepingGitSetup(run, "an attempt's tests ran", test)).result;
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
    output: await run.recorder.attach('output', result.output),
  });
  return result;
}
