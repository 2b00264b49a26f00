// Tests an attempt, with as few runs of the whole suite as it takes.
import { packagesDoubt } from '../guards/packages';
import { stoppedDoubt } from '../guards/stopped';
import { uninstalledDoubt } from '../guards/uninstalled';
import { unloadedDoubt } from '../guards/unloaded';
import { FAILURES_ROOM, failureList } from '../prompt/failures';
import { alsoIn, hiddenText, namesOf, notIn } from '../testing/names';
import { linesAddedBy } from '../testing/uncovered';
import { listText } from '../text';
import { assess, type Assessment, type Standard } from './assess';
import { pastChance } from './chance';
import { testFurther } from './further';
import { asTold, jobIn } from './job';
import { mayDecideTests } from '../testing/paths';
import type { Run } from './run';
import { sweep } from './sweep';
import { heldTo, isLastTask, taskStates } from './tasks';
import { QUICK_MS, testAlone, testCopy, testStartingCode, type Tested } from './testing';

type Purpose = 'attempt' | 'rerun';

interface Finding {
  /** The run that decided. */
  tests: Tested;
  assessment: Assessment;
  /** Why a pass proves too little. */
  unverified?: string[];
  /** The tests passed, and then failed. */
  unrepeated?: boolean;
  /** How many failures of the starting code a pass leaves. */
  left?: number;
}

async function standardOf(run: Run, finishes: boolean): Promise<Standard> {
  const { goal, only } = run.inputs;
  const baseline = run.known('baseline');
  const { files } = await run.change(run.marks.step, run.latest);
  const common = {
    baseline,
    step: run.recall(`tests-${run.marks.step}`) ?? baseline,
    written: new Map(files.map(({ path, diff }) => [path, linesAddedBy(diff)])),
    job: finishes ? (tests: Tested) => jobIn(run, tests) : undefined,
  };
  if (goal === undefined && only) return { ...common, heldTo: baseline };
  if (goal === undefined) {
    // What the user has broken since the baseline is no part of a repair.
    const start = run.recall(`tests-${run.marks.start}`) ?? baseline;
    if (notIn(baseline, start).length === 0) return { ...common, heldTo: 'all' };
    return { ...common, heldTo: start, job: (tests) => alsoIn(baseline, tests) };
  }
  const { task } = run;
  if (!task) return { ...common, heldTo: baseline, unplanned: files.map(({ path }) => path) };
  const reference = { nothing: 'nothing', step: common.step, baseline } as const;
  return {
    ...common,
    written: undefined,
    heldTo: reference[heldTo(task, run.known('tasks'), taskStates(run.state))],
  };
}

/** Tries the attempt on the failures of its starting state alone. That can only reject it. */
async function screen(run: Run, purpose: Purpose, { written }: Standard): Promise<Partial<Finding>> {
  const focus = run.recall(`focus-${run.marks.step}`);
  if (!focus) return {};
  const tests = await testCopy(run, purpose, run.attempt.attempt, { only: focus.only });
  if (!tests.selected) return { tests };
  const assessment = assess(tests, { heldTo: 'all', baseline: focus, step: focus, written });
  // The command may fail for another reason, such as low coverage, although every selected test passes.
  const allPass =
    !tests.timedOut && tests.counts?.failed === 0 && tests.counts.passed >= focus.failures.length;
  return assessment.met || assessment.worthKeeping || allPass ? {} : { tests, assessment };
}

/** Repeats a pass of a slow suite on the tests that show it. Gives the run if it failed, and false if only the whole suite can tell. */
async function passesAgainAlone(run: Run, first: Tested): Promise<Tested | boolean> {
  const { attempt } = run.attempt;
  const focus = run.recall(`focus-${run.marks.step}`);
  if (focus) {
    const again = await testCopy(run, 'confirm', attempt, { only: focus.only });
    return again.status === 'passed' || again;
  }
  if (run.inputs.goal === undefined || first.selected || first.ms < QUICK_MS) return false;
  const { files } = await run.change(run.marks.start, run.latest);
  const changed = files.filter(({ role, after }) => role === 'test' && after).map(({ path }) => path);
  const only = [...notIn(first, run.known('baseline')), ...changed];
  const again = await testAlone(run, 'confirm', attempt, only);
  return again !== undefined && again.status !== 'broken' && notIn(first, again).length === 0;
}

/** A pass says nothing of the tests that an old failure kept from running, nor of packages that are not installed. */
async function passBeside(run: Run, whole: Tested, left: number) {
  const { timedOut, failures } = whole;
  const hidden = hiddenText(whole);
  const change = await run.change(run.marks.start, run.latest);
  const { copy } = run.site;
  const place = { root: copy.root, env: copy.env(run.env) };
  const doubt =
    timedOut || (left > 0 && hidden !== undefined)
      ? `An old failure may have kept ${hidden} from running on the change: ${namesOf(failures)}.`
      : (stoppedDoubt(change, failures) ??
        (await unloadedDoubt(change, whole)) ??
        (await uninstalledDoubt(change, place, { ...run.inputs.settings, test: run.inputs.test })));
  return { left, unverified: doubt ? [doubt] : undefined };
}

/** A pass that would finish the job counts only if the change alone repeats it. */
async function confirm(run: Run, first: Tested, standard: Standard): Promise<Finding> {
  const beside = await passBeside(run, first, first.failures.length);
  const passed: Finding = { tests: first, assessment: { met: true }, ...beside };
  const dropped = (await run.site.dropIgnored('forNow')).filter(mayDecideTests);
  const hadEarlierBuild = await run.site.dropEarlierBuild();
  const swept = first.selected ? await sweep(run) : undefined;
  // These come first, so that Guards find in the copy what the run's own tests write.
  const further = await testFurther(run);
  if ('broken' in further)
    return { tests: further.broken, assessment: { met: false, worthKeeping: false, note: further.note } };
  const finding = await repeatPass(run, passed, standard, { dropped, hadEarlierBuild, swept });
  return { ...finding, unverified: [...(finding.unverified ?? []), ...further.doubts] };
}

interface SinceFirstPass {
  /** The ignored files that it had, and whether it had what earlier code built. */
  dropped: string[];
  hadEarlierBuild: boolean;
  /** The whole suite beside a selection. */
  swept?: Awaited<ReturnType<typeof sweep>>;
}

async function repeatPass(
  run: Run,
  passed: Finding,
  standard: Standard,
  { dropped, hadEarlierBuild, swept }: SinceFirstPass,
): Promise<Finding> {
  const first = passed.tests;
  const alone =
    dropped.length === 0 && !hadEarlierBuild && !first.isPieced && (await passesAgainAlone(run, first));
  if (alone === true) return passed;
  if (alone) return { tests: alone, assessment: { met: false, worthKeeping: false }, unrepeated: true };

  const again = await testCopy(run, 'confirm', run.attempt.attempt);
  const assessment = assess(again, standard);
  if (!assessment.met && first.isPieced) {
    const never = `The change passed none of three runs of the whole suite. The last failed ${namesOf(again.failures)}.`;
    return { ...passed, unverified: [never] };
  }
  // A failure without the earlier build is the change's own, and no sign of flaky tests.
  if (!assessment.met && dropped.length === 0)
    return { tests: again, assessment, unrepeated: !hadEarlierBuild };
  if (!assessment.met) {
    const needs = `The tests pass only with what the Cog changed in ${listText(dropped)}.`;
    return {
      ...passed,
      unverified: [`${needs} That is ignored by git or outside the repository, so it is not handed over.`],
    };
  }
  if (!swept) return passed;
  const { whole, against, old } = swept;
  if (against.length > 0 || whole.status === 'broken' || whole.status === 'empty') {
    const note = 'The tests that were asked for pass by themselves, but the whole suite is worse off.';
    return { tests: { ...whole, failures: against }, assessment: { met: false, worthKeeping: false, note } };
  }
  const change = await run.change(run.marks.start, run.latest);
  const doubt = old > 0 && (await packagesDoubt(change, run.inputs.settings, whole.failures));
  return { ...passed, ...(await passBeside(run, whole, old)), ...(doubt && { unverified: [doubt] }) };
}

export async function examine(run: Run, purpose: Purpose) {
  const { task } = run;
  const finishes = !task || isLastTask(task, run.known('tasks'), taskStates(run.state));
  let standard = await standardOf(run, finishes);
  const screened = await screen(run, purpose, standard);
  // A pass must not rest on an earlier build. Dropping it now saves a second run of a slow suite.
  if (finishes && !screened.tests && run.recall(`focus-${run.marks.step}`)) await run.site.dropEarlierBuild();
  let first = screened.tests ?? (await testCopy(run, purpose, run.attempt.attempt));
  const startTests = `tests-${run.marks.start}` as const;
  // The project has moved on since the baseline, so a failure may be the user's own.
  if (!run.recall(startTests) && !assess(first, standard).met) {
    const start = await testStartingCode(run);
    if (run.inputs.goal !== undefined) await run.remember('baseline', start);
    await run.remember(startTests, start);
    standard = await standardOf(run, finishes);
  }
  if (!assess(first, standard).met) first = await pastChance(run, first, standard.step);
  const judged = screened.assessment ?? assess(first, standard);
  const finding: Finding =
    judged.met && finishes ? await confirm(run, first, standard) : { tests: first, assessment: judged };
  const { tests, assessment } = finding;
  const usual = run.known('baseline').gitTampering ?? [];
  const hasFailed = !assessment.met && tests.status !== 'passed';
  const failures = hasFailed && (await failureList(asTold(run, tests), FAILURES_ROOM, run.redact));
  const detail = assessment.met ? '' : [assessment.note, failures].filter(Boolean).join('\n');
  const gitTampering = (first.gitTampering ?? []).filter((path) => !usual.includes(path));
  return { ...finding, finishes, detail, gitTampering };
}

export type Examined = Awaited<ReturnType<typeof examine>>;
