import type { Settings } from '../spec/settings';
import { isManifest } from '../testing/paths';
import { type TestOptions, runTests } from '../testing/run';
import { runSuite } from '../testing/suite';
import type { Failure, TestRun } from '../testing/types';
import type { Place } from '../guards/context';
import type { Worksite } from './worksite';

export type TestChoices = Partial<
  Pick<TestOptions, 'only' | 'withoutCi' | 'uncached' | 'goesOn' | 'timeoutMs'>
>;

type PlaceTested = TestRun & { lacksSetup?: true };

interface Tester {
  site: Worksite;
  settings: Settings;
  signal: AbortSignal;
  onStart(this: void, doing: 'setup' | 'tests'): Promise<unknown>;
}

/** Tests a place, after `setup` if a manifest has changed since the last tests. A failed `setup` is the result. */
export async function testPlace(
  { site, settings, signal, onStart }: Tester,
  place: Place,
  choices: TestChoices,
): Promise<PlaceTested> {
  const { setup, test = '', test_report: report, limits } = settings;
  const limit = limits.test_minutes * 60_000;
  const common = { ...place, signal, touched: [...site.touched] };
  if (setup !== undefined && [...site.untested].some(isManifest)) {
    await onStart('setup');
    const setUp = () => runTests({ ...common, command: place.command(setup), timeoutMs: limit });
    const result = await site.leftovers.whileSettingUp(setUp);
    if (result.exitCode !== 0) return asFailedSetup(result, setup);
  }
  site.untested.clear();
  await site.leftovers.dropReports();
  await onStart('tests');
  const timeoutMs = Math.min(limit, choices.timeoutMs ?? limit);
  const tests = await runSuite({ ...choices, ...common, command: place.command(test), report, timeoutMs });
  site.output.noteTests(site.at, !tests.selected);
  return tests;
}

function asFailedSetup(result: TestRun, setup: string): PlaceTested {
  const assertion = `The setup command \`${setup}\` failed, so no test ran.`;
  const failure: Failure = { kind: 'crash', test: 'setup', exception: null, assertion, locations: [] };
  return {
    ...result,
    lacksSetup: true,
    status: 'failed',
    complete: false,
    failures: [failure, ...result.failures.filter(({ assertion: said }) => said !== '')],
    output: `${assertion}\n${result.output}`,
  };
}
