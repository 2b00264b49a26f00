// Which tests a run is asked to make pass, and how far it got.
import { alsoIn, goneIn, mentionedIn, namedBy, notIn, ownTitleOf } from '../testing/names';
import { targetOf } from '../testing/targets';
import type { Failure, TestRun } from '../testing/types';
import { countText } from '../text';
import type { Run } from './run';

/** The failures that must go: those that `--only` or the goal names, and in a plain repair all of them. */
export function jobIn(run: Run, tests: TestRun): Failure[] {
  const { only, goal, root } = run.inputs;
  if (!only) {
    if (goal === undefined) return tests.failures;
    const named = mentionedIn(goal, (run.recall('baseline') ?? tests).failures, root);
    return alsoIn({ failures: named }, tests);
  }
  const matchers = only.map((name) => namedBy(name, root));
  // Not every runner says which file a test is in, so all failures of a selected file count.
  if (tests.selected && only.some((name) => targetOf(name, root).name === undefined)) return tests.failures;
  const ranTests = (tests.counts?.passed ?? 0) > 0 || tests.failures.some(({ kind }) => kind === 'test');
  // A load error names no test, and counts when it kept them all from running.
  return tests.failures.filter((failure) => !ranTests || matchers.some((isNamed) => isNamed(failure)));
}

/** The names given with `--only` that these tests show no sign of. */
export function unmatched(run: Run, tests: TestRun): string[] {
  const { only = [], root } = run.inputs;
  const hasUnnamed = (tests.counts?.passed ?? 0) > tests.passed.length;
  if (jobIn(run, tests).some(({ kind }) => kind !== 'test')) return [];
  return only.filter((name) => {
    if (tests.selected && (hasUnnamed || targetOf(name, root).name === undefined)) return false;
    return !tests.failures.some(namedBy(name, root)) && !tests.passed.some(namedBy(ownTitleOf(name), root));
  });
}

/** The failures of a checkpoint that passed by themselves. They may be flaky, or fail only beside other tests. */
export function setAside(run: Run, checkpoint: string): Failure[] {
  const [focus, whole] = [run.recall(`focus-${checkpoint}`), run.recall(`tests-${checkpoint}`)];
  return focus && whole ? goneIn(focus, whole) : [];
}

/** The tests as a Cog is told of them: without old failures that are no part of its job. */
export function asTold<Tests extends TestRun>(run: Run, tests: Tests): Tests {
  const aside = setAside(run, run.marks.step);
  if (!run.inputs.only && aside.length === 0) return tests;
  const told = new Set(
    run.inputs.only
      ? [...jobIn(run, tests), ...notIn(run.known('baseline'), tests)]
      : notIn({ failures: aside }, tests),
  );
  return { ...tests, failures: tests.failures.filter((failure) => told.has(failure)) };
}

/** What the attempts that were kept have won, as in "1 of 2 fixed." */
export function progressText(run: Run): string {
  const [baseline, step] = [run.recall('baseline'), run.recall(`tests-${run.marks.step}`)];
  if (!baseline || !step) return '';
  const flaky = new Set(notIn(step, { failures: setAside(run, run.marks.start) }).map(({ test }) => test));
  const failures = jobIn(run, baseline).filter(({ test }) => !flaky.has(test));
  const [fixed, uncovered] = [notIn(step, { failures }).length, notIn(baseline, step).length];
  if (fixed === 0) return '';
  const more = uncovered > 0 ? `, which uncovered ${countText(uncovered, 'more failure')}` : '';
  return `${fixed} of ${failures.length} fixed${more}.`;
}
