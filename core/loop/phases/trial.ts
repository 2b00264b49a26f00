import { checkCreated } from '../../plan/check';
import { namesOf } from '../../testing/names';
import { mayDecideTests } from '../../testing/paths';
import { PERSON } from '../../track/events';
import { conclude, failAttempt, judgementOn, keep, recordIteration } from '../conclude';
import { examine, type Examined } from '../examine';
import { unreached } from '../reach';
import { focusOn } from '../repeat';
import type { Run } from '../run';
import type { Observation } from '../../track/loop-states';
import { ending, holdAgain, type Step } from '../steps';
import type { Tested } from '../testing';
import { withoutPatch } from './attempt';
import { stage } from './stage';

async function brokenPromise(run: Run): Promise<string | undefined> {
  const { task } = run;
  if (!task) return undefined;
  const { missing, warnings } = await checkCreated(run.site.copy.root, task, { symbols: run.host.symbols });
  for (const warning of warnings) await run.warn(warning);
  return missing.length > 0 ? `The task did not create what it promised: ${missing.join('; ')}` : undefined;
}

/** Stores the results for the next attempt, unless ignored files, which are now dropped, may have decided them. */
async function rememberAsStep(run: Run, tests: Tested): Promise<void> {
  if ((await run.site.dropIgnored('forNow')).some(mayDecideTests)) return;
  await run.remember(`tests-${run.latest}`, tests);
  if (run.inputs.goal === undefined && !run.inputs.only) await focusOn(run, tests, run.attempt.attempt);
}

async function accept(
  run: Run,
  patch: string,
  { tests, finishes, unverified, left }: Examined,
): Promise<Step> {
  const observed = { kind: 'passed', patch, left: left || undefined } as const;
  const { task } = run.attempt;
  const taskDone = { state: 'progress', next: 'continue', reason: 'the task is done', repeats: 0 } as const;
  await (finishes ? run.remember(`tests-${run.latest}`, tests) : rememberAsStep(run, tests));
  await recordIteration(run, { observed, judgement: finishes ? undefined : taskDone, kept: true });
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
    await run.warn(unmade);
    return failAttempt(run, unmade, unmade);
  }

  for (let purpose: 'attempt' | 'rerun' = 'attempt'; ; purpose = 'rerun') {
    const examined = await examine(run, purpose);
    const { tests, assessment, detail, unrepeated } = examined;
    const objection = await objectionTo(run, examined);
    if (objection) return objection;
    if (assessment.met) return accept(run, patch, examined);
    if (byPerson) return holdAgain('The edited change fails the tests.', detail);
    if (assessment.note) await run.warn(assessment.note);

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
        `The tests are flaky, so no attempt can be judged: ${namesOf(tests.failures) || run.inputs.test}.`,
      );
    }
  }
}

/** Tests a held change again, on a project that moved on while it waited. */
export async function retest(run: Run, next: Step): Promise<Step> {
  const { tests, assessment, detail, unverified } = await examine(run, 'rerun');
  if (!assessment.met)
    return holdAgain('The held change fails the tests on the project as it is now.', detail);
  await run.remember(`tests-${run.latest}`, tests);
  return next.to === 'stage' ? { ...next, unverified } : next;
}
