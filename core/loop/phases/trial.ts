import { checkCreated } from '../../plan/check';
import type { TestRun } from '../../testing/types';
import { assess, type Standard } from '../assess';
import { conclude, judgementOn, recordIteration } from '../conclude';
import { describeFailure, failingNames } from '../feedback';
import { PERSON } from '../progress';
import type { Run } from '../run';
import type { Observation } from '../../track/loop-states';
import { ending, waitFor, type Step } from '../steps';
import { heldTo, isLastTask } from '../tasks';
import { testTree } from '../testing';
import { withoutPatch } from './attempt';

function standardOf(run: Run): Standard {
  const baseline = run.known('baseline');
  const step = run.recall('stepTests') ?? baseline;
  if (run.inputs.goal === undefined) return { heldTo: 'all', baseline, step };
  const { task } = run;
  if (!task)
    return { heldTo: baseline, baseline, step, unplanned: run.attempt.patch?.files.map(({ path }) => path) };
  const reference = { nothing: 'nothing', step, baseline } as const;
  return { heldTo: reference[heldTo(task, run.known('tasks'), run.progress.tasks)], baseline, step };
}

/** Tests the candidate. A pass that would finish the job counts only if it repeats. */
async function examine(run: Run, purpose: 'attempt' | 'rerun') {
  const { number } = run.attempt;
  const { task } = run;
  const finishes = !task || isLastTask(task, run.known('tasks'), run.progress.tasks);
  const standard = standardOf(run);
  let tests = await testTree(run, purpose, number);
  const passedOnce = assess(tests, standard).met;
  if (passedOnce && finishes) tests = await testTree(run, 'confirm', number);
  const assessment = assess(tests, standard);
  const detail = assessment.met ? '' : [assessment.note, describeFailure(tests)].filter(Boolean).join('\n');
  return { tests, assessment, detail, finishes, unrepeated: passedOnce && !assessment.met };
}

/** A person's work that fails is held again: it is neither thrown away nor handed to a Cog unasked. */
function holdAgain(reason: string, findings: string): Step {
  return waitFor('in_flight', 'pause', [reason], findings);
}

async function brokenPromise(run: Run): Promise<string | undefined> {
  const { task } = run;
  if (!task) return undefined;
  const { missing, warnings } = await checkCreated(run.inputs.root, task, { symbols: run.host.symbols });
  for (const warning of warnings) await run.notice('warning', warning);
  return missing.length > 0 ? `The task did not create what it promised: ${missing.join('; ')}` : undefined;
}

async function accept(run: Run, patch: string, tests: TestRun, finishes: boolean): Promise<Step> {
  const observed = { kind: 'passed', patch } as const;
  const { task } = run.attempt;
  const taskDone = { state: 'progress', next: 'continue', reason: 'the task is done', repeats: 0 } as const;
  await run.remember(finishes ? 'passingTests' : 'stepTests', tests);
  await recordIteration(run, {
    observed,
    judgement: finishes ? judgementOn(run, observed) : taskDone,
    kept: true,
  });
  if (task !== undefined) await run.emit({ type: 'task', task, state: 'done' });
  if (finishes) return { to: 'stage', stage: 'post_run' };
  await run.tree.keep();
  await run.remember('briefing', undefined);
  return { to: 'attempt' };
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
    const { tests, assessment, detail, finishes, unrepeated } = await examine(run, purpose);
    if (assessment.met) return accept(run, patch, tests, finishes);
    if (byPerson) return holdAgain('The edited change fails the tests.', detail);
    if (assessment.note) await run.notice('warning', assessment.note);

    const observed: Observation = { kind: 'failed', patch, failure: tests.fingerprint, unrepeated };
    const judgement = judgementOn(run, observed);
    if (judgement.state !== 'flaky') {
      const kept = assessment.worthKeeping && judgement.state === 'progress';
      if (kept) await run.remember('stepTests', tests);
      return conclude(run, { observed, judgement, detail, kept });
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

/** Tests a held change again, on a tree that moved on while it waited. */
export async function retest(run: Run, next: Step): Promise<Step> {
  const { tests, assessment, detail } = await examine(run, 'rerun');
  if (!assessment.met) return holdAgain('The held change fails the tests on the tree as it is now.', detail);
  await run.remember('passingTests', tests);
  return next;
}
