import { loadFrames } from '../../prompt/frames';
import { listText } from '../../text';
import { namesOf } from '../../testing/names';
import { bindingGuards, withGuards } from '../bound-guards';
import { jobIn, setAside, unmatched } from '../job';
import { repeated } from '../repeat';
import type { Run } from '../run';
import { ending, type Ending, type Step } from '../steps';
import { adjust, testCopy, type Tested } from '../testing';

const OUTPUT_SHOWN = 600;

function whyUnusable(run: Run, tests: Tested): string | undefined {
  const { test } = run.inputs;
  if (tests.status === 'broken') {
    const fault = tests.timedOut ? 'watches for changes, and never ends' : 'cannot start';
    const output = tests.timedOut ? '' : `\n${tests.output.trim().slice(0, OUTPUT_SHOWN)}`;
    return `The test command \`${test}\` ${fault}. Mend it, or set \`test:\`.${output}`;
  }
  const unknown = unmatched(run, tests).map((name) => `\`${name}\``);
  if (unknown.length === 0) return undefined;
  const failing = namesOf(tests.failures.filter(({ kind }) => kind === 'test'));
  const hint = failing && ` These fail: ${failing}.`;
  return `No test that \`${test}\` reports is named ${listText(unknown)}.${hint}`;
}

function nothingToRepair({ inputs: { only, test }, state }: Run, tests: Tested, flaky?: string): Ending {
  const spent = state.attempts.length === 0 ? ' Nothing was spent.' : '';
  if (flaky)
    return ending('unresolved', `Only flaky tests failed, so there is nothing to repair: ${flaky}.${spent}`);
  if (tests.status === 'empty')
    return ending(
      'unresolved',
      `\`${test}\` ran no test, so there is nothing to repair. Add a failing test, or give a goal.`,
    );
  if (tests.isMasked)
    return ending(
      'unresolved',
      `\`${test}\` exits with 0 although tests fail: ${namesOf(tests.failures)}. Let it exit as its runner does.`,
      'environment',
    );
  const green = only
    ? `The tests that you named already pass${tests.selected ? ' by themselves' : ''}`
    : 'The tests already pass';
  return ending('resolved', `${green}, so there is nothing to repair.${spent}`);
}

/** With no test to mend, a required Guard that fails is the job. */
async function withFailingGuards(run: Run, green: Tested): Promise<Tested> {
  const { tests, guards } = await withGuards(run, green, bindingGuards(run));
  await adjust(run, { guards });
  return tests;
}

/** Tests the project as the run found it, before any Cog is called. */
export async function baseline(run: Run): Promise<Step> {
  const { goal, plan, only, settings } = run.inputs;
  const plans = goal !== undefined && plan !== 'skip';
  // A plan's tasks are each held to the whole suite.
  await run.remember('testing', { only: plans ? undefined : only });
  const first = await testCopy(run, 'baseline');
  const unusable = whyUnusable(run, first);
  if (unusable) return ending('unresolved', unusable, 'environment');
  if (!first.selected) await adjust(run, { only: undefined });

  const { tests: steady, flaky } = await repeated(run, first);
  const isGreen = steady.status === 'passed';
  const tests = isGreen && goal === undefined && !only ? await withFailingGuards(run, steady) : steady;
  if (goal === undefined && (tests.status !== 'failed' || (only && jobIn(run, tests).length === 0)))
    return nothingToRepair(run, tests, flaky);
  if (flaky) await run.warn(`These tests are flaky, and are not worked on: ${flaky}.`);

  for (const { path, text } of await loadFrames(run.site.copy.root, settings.frames)) {
    if (text === undefined)
      await run.warn(
        `The Frame ${path} is left out of prompts: it is missing or ignored, or holds a secret.`,
      );
  }
  await run.remember(`tests-${run.marks.step}`, tests);
  await run.remember('baseline', tests);
  const aside = setAside(run, run.marks.step);
  if (aside.length > 0)
    await run.warn(
      `These tests failed, and then passed by themselves. They count as flaky, unless the whole suite fails them again: ${namesOf(aside)}.`,
    );
  return { to: plans && !run.recall('tasks') ? 'plan' : 'attempt' };
}
