import { checkCreated } from '../../plan/check';
import { listText } from '../../report/words';
import { PERSON } from '../../track/events';
import { assess, type Standard } from '../assess';
import { conclude, judgementOn, keep, recordIteration } from '../conclude';
import { describeFailure, failingNames } from '../feedback';
import { unreached } from '../reach';
import type { Run } from '../run';
import type { Observation } from '../../track/loop-states';
import { ending, holdAgain, type Step } from '../steps';
import { heldTo, isLastTask, taskStates } from '../tasks';
import { testCopy, type Tested } from '../testing';
import { mayDecideTests, withoutPatch } from './attempt';
import { stage } from './stage';

function standardOf(run: Run): Standard & { baseline: Tested } {
  const baseline = run.known('baseline');
  const step = run.recall(`tests-${run.marks.step}`) ?? baseline;
  if (run.inputs.goal === undefined) return { heldTo: 'all', baseline, step };
  const { task } = run;
  if (!task)
    return { heldTo: baseline, baseline, step, unplanned: run.attempt.patch?.files.map(({ path }) => path) };
  const reference = { nothing: 'nothing', step, baseline } as const;
  return { heldTo: reference[heldTo(task, run.known('tasks'), taskStates(run.state))], baseline, step };
}

/** Tests the candidate. A pass that would finish the job counts only if the change alone repeats it. */
async function examine(run: Run, purpose: 'attempt' | 'rerun') {
  const { attempt } = run.attempt;
  const { task } = run;
  const finishes = !task || isLastTask(task, run.known('tasks'), taskStates(run.state));
  const standard = standardOf(run);
  const first = await testCopy(run, purpose, attempt);
  const passedOnce = assess(first, standard).met;
  let tests = first;
  const unverified: string[] = [];
  if (passedOnce && finishes) {
    const dropped = (await run.site.dropIgnored('forNow')).filter(mayDecideTests);
    const again = await testCopy(run, 'confirm', attempt);
    if (dropped.length === 0 || assess(again, standard).met) tests = again;
    else
      unverified.push(
        `The tests pass only with what the Cog changed in ${listText(dropped)}. Git ignores that, so it is not handed over.`,
      );
  }
  const assessment = assess(tests, standard);
  const detail = assessment.met ? '' : [assessment.note, describeFailure(tests)].filter(Boolean).join('\n');
  const usual = standard.baseline.gitTampering ?? [];
  const gitTampering = (first.gitTampering ?? []).filter((path) => !usual.includes(path));
  return {
    tests,
    assessment,
    detail,
    finishes,
    unverified,
    gitTampering,
    unrepeated: passedOnce && !assessment.met,
  };
}

type Examined = Awaited<ReturnType<typeof examine>>;

async function brokenPromise(run: Run): Promise<string | undefined> {
  const { task } = run;
  if (!task) return undefined;
  const { missing, warnings } = await checkCreated(run.site.copy.root, task, { symbols: run.host.symbols });
  for (const warning of warnings) await run.notice('warning', warning);
  return missing.length > 0 ? `The task did not create what it promised: ${missing.join('; ')}` : undefined;
}

/** The next attempt starts from these results, unless they may rest on ignored files that it will not have. */
async function rememberAsStep(run: Run, tests: Tested): Promise<void> {
  if (!(await run.site.dropIgnored('forNow')).some(mayDecideTests))
    await run.remember(`tests-${run.latest}`, tests);
}

async function accept(run: Run, patch: string, { tests, finishes, unverified }: Examined): Promise<Step> {
  const observed = { kind: 'passed', patch } as const;
  const { task } = run.attempt;
  const taskDone = { state: 'progress', next: 'continue', reason: 'the task is done', repeats: 0 } as const;
  await (finishes ? run.remember(`tests-${run.latest}`, tests) : rememberAsStep(run, tests));
  await recordIteration(run, {
    observed,
    judgement: finishes ? judgementOn(run, observed) : taskDone,
    kept: true,
  });
  if (task !== undefined) await run.emit({ type: 'task', task, state: 'done' });
  if (finishes) return { to: 'stage', stage: 'post_run', unverified };
  await keep(run);
  return { to: 'attempt' };
}

/** Code that writes one of git's hooks under test goes before the Gates as if the Cog had written the hook. */
async function objectionTo(run: Run, { gitTampering }: Examined): Promise<Step | undefined> {
  const answered = run.attempt.entries.some((entry) => entry.type === 'review');
  if (gitTampering.length === 0 || answered) return undefined;
  const next = await stage(run, { to: 'stage', stage: 'in_flight', gitTampering });
  return next.to === 'trial' ? undefined : next;
}

/** Runs the tests on the candidate, and has the loop controller judge what came of it. */
export async function trial(run: Run): Promise<Step> {
  const patch = run.attempt.patch?.fingerprint;
  if (patch === undefined) return withoutPatch(run, 'empty', 'No file was changed.');
  const byPerson = run.attempt.cog === PERSON;

  const unmade = await brokenPromise(run);
  if (unmade && byPerson) return holdAgain('The edited change does not finish its task.', unmade);
  if (unmade) {
    await run.notice('warning', unmade);
    const observed: Observation = { kind: 'failed', patch, failure: unmade };
    return conclude(run, { observed, judgement: judgementOn(run, observed), detail: unmade });
  }

  for (let purpose: 'attempt' | 'rerun' = 'attempt'; ; purpose = 'rerun') {
    const examined = await examine(run, purpose);
    const { tests, assessment, detail, unrepeated } = examined;
    const objection = await objectionTo(run, examined);
    if (objection) return objection;
    if (assessment.met) return accept(run, patch, examined);
    if (byPerson) return holdAgain('The edited change fails the tests.', detail);
    if (assessment.note) await run.notice('warning', assessment.note);

    const { vanished } = assessment;
    const observed: Observation = { kind: 'failed', patch, failure: tests.fingerprint, unrepeated, vanished };
    const judgement = judgementOn(run, observed);
    if (judgement.state !== 'flaky') {
      const kept = assessment.worthKeeping && judgement.state === 'progress';
      if (kept) await rememberAsStep(run, tests);
      return (await unreached(run, tests)) ?? conclude(run, { observed, judgement, detail, kept });
    }
    await recordIteration(run, { observed, judgement });
    if (judgement.next === 'give_up') {
      return ending(
        'unresolved',
        `The tests are flaky, so no attempt can be judged: ${failingNames(tests) || run.inputs.test}.`,
      );
    }
  }
}

/** Tests a held change again, on a project that moved on while it waited. */
export async function retest(run: Run, next: Step): Promise<Step> {
  const { tests, assessment, detail } = await examine(run, 'rerun');
  if (!assessment.met)
    return holdAgain('The held change fails the tests on the project as it is now.', detail);
  await run.remember(`tests-${run.latest}`, tests);
  return next;
}
