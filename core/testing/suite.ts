// Runs a test command past a step that fails, since an old failure must not hide what a change does to the others.
import { digestOf } from '../digest';
import { once } from '../remember';
import { withBins } from './invocation';
import { notIn } from './names';
import { sumOf } from './output/tally';
import { type TestOptions, runTests } from './run';
import {
  STEP_STARTS,
  type Step,
  alone,
  checksAfter,
  mayMaskFailure,
  nameOf,
  reachedBy,
  stepsOf,
  testRunnersOf,
} from './steps';
import { isCheck, isNamedForChecks } from './step-kinds';
import type { TestRun } from './types';

/** Such as the unknown output of a linter. */
const isOfNoTests = ({ runner, failures, timedOut }: TestRun) =>
  runner === 'generic' && !timedOut && !failures.some(({ kind }) => kind === 'test');

/** Two runs of different steps, as one. Like one reading of both outputs, it prefers the totals of known runners. */
function joined(first: TestRun, later: TestRun): TestRun {
  const both = [first, later];
  const known = both.filter((run) => testRunnersOf(run).length > 0);
  const counted = known.length > 0 ? known : both;
  const runners = new Set(both.flatMap(({ runner }) => runner.split('+')));
  if (runners.size > 1) runners.delete('generic');
  return {
    ...first,
    runner: [...runners].sort().join('+'),
    fingerprint:
      later.failures.length > 0 ? digestOf([first.fingerprint, later.fingerprint]) : first.fingerprint,
    failures: [...first.failures, ...later.failures],
    passed: counted.flatMap(({ passed }) => passed),
    skipped: counted.flatMap(({ skipped }) => skipped),
    counts: sumOf(counted.map(({ counts }) => counts)),
    complete: first.complete && later.complete,
    cutShort: both.some((run) => run.cutShort && !isOfNoTests(run)),
    unloaded: both.flatMap(({ unloaded = [] }) => unloaded),
    printed: both.flatMap(({ printed = [] }) => printed),
    shortfalls: both.flatMap(({ shortfalls = [] }) => shortfalls),
    timedOut: first.timedOut || later.timedOut,
    output: `${first.output}\n${later.output}`,
    ms: first.ms + later.ms,
    selected: first.selected && (later.selected || !later.counts),
  };
}

/** Nothing, if the step cannot be run alone, or what prepares for it fails. */
async function runAlone(options: TestOptions, steps: Step[], at: number): Promise<TestRun | undefined> {
  const line = alone(options.root, options.command, steps, at);
  if (!line) return undefined;
  const run = await runTests({ ...options, command: line.command, env: withBins(options.env, line.bins) });
  const output = run.output.split(STEP_STARTS).slice(1).at(-1);
  return output === undefined || run.status === 'broken' ? undefined : { ...run, output };
}

const showsTests = ({ counts, passed, failures }: TestRun) =>
  !!counts?.passed || passed.length > 0 || failures.some(({ kind }) => kind === 'test');

const named = (steps: Step[]) =>
  steps.filter(({ kind }) => kind !== 'lint').map((step) => `\`${nameOf(step)}\``);

/** What may not have run of the step in which a run failed. */
function restOf(step: Step | undefined, run: TestRun): string[] {
  if (!step) return [];
  const isChecker = isNamedForChecks(step.command) && /checker|tsc/.test(run.runner);
  const ranNoTest = step.kind === 'tests' && !isChecker && !showsTests(run);
  return step.isOpaque || ranNoTest ? [`the rest of \`${nameOf(step)}\``] : [];
}

/** Names as `hidden` the tests and type checks that a failure kept from running. With `goesOn`, it runs those that it can. */
export async function runSuite(options: TestOptions): Promise<TestRun> {
  const first = await runTests(options);
  if (first.status === 'passed' && first.failures.length > 0)
    return { ...first, isMasked: mayMaskFailure(options.root, options.command) };
  if (first.status !== 'failed' || first.timedOut || (first.selected && showsTests(first))) return first;

  const steps = await stepsOf(options.command, { cwd: options.root, env: options.env });
  const reached = reachedBy(first, steps);
  const waiting = checksAfter(steps, reached);
  const only = first.selected ? options.only : undefined;
  const reachedAt = steps[reached]?.at ?? 0;
  const reachedFails = once(
    async () => (await runAlone({ ...options, only }, steps, reachedAt))?.status === 'failed',
  );
  let result = first;
  let isPlaced = false;
  let hidden = restOf(steps[reached], first);
  for (const at of new Set(waiting.map((step) => step.at))) {
    const own = steps.filter((step) => step.at === at);
    const left = waiting.filter((step) => step.at === at);
    // A recipe cannot be taken up in its middle.
    const hasBegun = own.some((step) => isCheck(step.kind) && !left.includes(step));
    const later = options.goesOn && !hasBegun ? await runAlone({ ...options, only }, steps, at) : undefined;
    // The output need not show which step failed. If it was this one, those before it had run.
    // Tests of two packages may fail alike, so the step that was taken to have failed is asked too.
    const failsAlike =
      later?.status === 'failed' && notIn(first, later).length + notIn(later, first).length === 0;
    if (failsAlike && !isPlaced && (at === reachedAt || !(await reachedFails())))
      [result, hidden, isPlaced] = [first, [], true];
    else if (later) result = joined(result, later);
    if (!later) hidden.push(...named(left));
    else if (later.status === 'failed') {
      const last = reachedBy(later, own);
      hidden.push(...restOf(own[last], later), ...named(checksAfter(own, last)));
    }
  }
  if (hidden.length > 0) return { ...result, hidden: [...new Set(hidden)] };
  const onlyChecks = steps.length > 0 && steps.every(({ kind }) => kind !== 'tests');
  return onlyChecks && isOfNoTests(result) ? { ...result, cutShort: false } : result;
}
