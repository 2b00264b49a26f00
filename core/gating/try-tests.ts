// Which runs of the tests it takes to tell what a change did to them.
import { Fault } from '../faults';
import type { Failure, TestRun } from '../testing/types';
import { oneLine } from '../text';
import type { GateSite } from './site';
import { labelledByChance, sortTests } from './sort-tests';

/** Runs of the tests without the change and with it. They are not redacted. */
export interface Tested {
  before?: TestRun;
  after?: TestRun;
}

export interface Tried {
  sorted: ReturnType<typeof sortTests>;
  /** Of the whole suite. */
  whole: Tested;
  /** Of the same tests, for Guards to compare. */
  compared: Tested;
  only?: Failure[];
}

/** A suite that is quicker than this is simply run whole. */
const SLOW_MS = 2000;
const OUTPUT_SHOWN = 600;

export const failsIn =
  ({ failures }: Pick<TestRun, 'failures'>) =>
  ({ test }: Failure) =>
    failures.some((failure) => failure.test === test);

/** A broken test that passes when the suite is run again is flaky. */
async function withoutFlaky(site: GateSite, before: TestRun, first: TestRun): Promise<Tried> {
  const after = await site.test('to', 'rerun');
  const [once, twice] = [sortTests(before, first, after), sortTests(before, after, first)];
  // What is broken need not be among the runner's own failures, as with a missed coverage threshold.
  const failsFirst = failsIn({ failures: [...first.failures, ...once.broken] });
  const failsAgain = failsIn({ failures: [...after.failures, ...twice.broken] });
  const flaky = [
    ...once.broken.filter((failure) => after.complete && !failsAgain(failure)),
    ...twice.broken.filter((failure) => first.complete && !failsFirst(failure)),
  ];
  const broken = [...twice.broken, ...once.broken.filter((failure) => !failsAgain(failure))];
  const sorted = { ...twice, flaky, broken: broken.filter((failure) => !flaky.includes(failure)) };
  return { sorted, whole: { before, after }, compared: { before, after } };
}

/** With `leaveOutput`, the last run is a whole one of the change, since a bound Guard may read what it wrote. */
export async function tryTests(
  open: () => Promise<GateSite>,
  known: Tested,
  leaveOutput: boolean,
): Promise<Tried> {
  let before = known.before ?? (leaveOutput ? await (await open()).test('from', 'baseline') : undefined);
  const after = known.after ?? (await (await open()).test('to', 'attempt'));
  const only = after.failures;
  let isSteady = known.after !== undefined || after.status !== 'failed' || after.timedOut;
  if (!isSteady && !leaveOutput && after.complete && after.ms > SLOW_MS && only.length > 0) {
    const again = await (await open()).test('to', 'rerun', only);
    isSteady = only.every(failsIn(again)) && labelledByChance(after, again).length === 0;
    if (isSteady && again.selected && !before) {
      // One test that fails alone, and passed alone before, settles the verdict.
      const earlier = await (await open()).test('from', 'baseline', only);
      const sorted = { ...sortTests(earlier, again), counts: after.counts };
      if (!earlier.selected) before = earlier;
      else if (sorted.broken.length > 0)
        return { sorted, whole: { after }, compared: { before: earlier, after: again }, only };
    }
  }
  if (after.status === 'passed') before ??= await (await open()).earlierPass();
  if (after.status === 'passed' && !before && (await open()).displacesWork)
    return { sorted: sortTests(after, after), whole: { after }, compared: { after } };
  before ??= await (await open()).test('from', 'baseline');
  if (after.status === 'broken' && before.status === 'broken') {
    const output = after.output.trim().slice(0, OUTPUT_SHOWN);
    if (!(await open()).changesSettings)
      throw new Fault(
        `The test command cannot start. Mend it, set \`test:\`, or leave the tests out.\n${output}`,
      );
    const doubt = `Their command comes from before the change, and cannot start: ${oneLine(output)}`;
    return { sorted: { ...sortTests(after, after), broken: [], doubt }, whole: {}, compared: {} };
  }
  const sorted = sortTests(before, after);
  const mayVary = !!sorted.doubt && !known.after && after.status === 'failed' && !after.timedOut;
  if (mayVary || (sorted.broken.length > 0 && !isSteady)) return withoutFlaky(await open(), before, after);
  return { sorted, whole: { before, after }, compared: { before, after } };
}
