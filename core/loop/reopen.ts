import { readFile } from 'node:fs/promises';
import { identity } from '../git/repository';
import { PERSON, RECORD_FORMAT, type Marks, type Wait } from '../track/events';
import { isKeptAsStep, lastWordOn } from '../track/standing';
import { Conflict } from '../workspace/conflict';
import { keep, takeBack } from './conclude';
import { branchLeft, placing, rebased, snapshot, withEdit } from './marks';
import { beginAttempt, recordPatch } from './phases/attempt';
import { handedOverAlready } from './phases/hand-over';
import { awaitReading, usePlan } from './phases/plan';
import { planFile } from './plan-file';
import type { Review } from './review';
import type { Run } from './run';
import { ending, holdAgain, type Step } from './steps';

/** The first phase that the run has not finished, when no change is on hand. */
function nextPhase(run: Run): Step {
  const { goal, plan } = run.inputs;
  if (!run.recall('baseline')) return { to: 'stage', stage: 'preflight' };
  return { to: goal !== undefined && plan !== 'skip' && !run.recall('tasks') ? 'plan' : 'attempt' };
}

/** A change that was being judged is judged again, so that it is not paid for twice. */
async function goOn(run: Run): Promise<Step> {
  const attempt = run.state.attempts.at(-1);
  if (!attempt || !run.marks.candidate) return nextPhase(run);
  if (isKeptAsStep(attempt)) await keep(run);
  else if (attempt.patch && (attempt.kept || !lastWordOn(attempt)))
    return { to: 'stage', stage: 'in_flight' };
  else await takeBack(run);
  return nextPhase(run);
}

async function judgeEdit(run: Run): Promise<Step> {
  await beginAttempt(run, PERSON, run.attempt.task);
  const changed = await recordPatch(run, { summary: 'Edited by a person.' });
  return changed ? { to: 'stage', stage: 'in_flight' } : holdAgain('The edit left no change.');
}

async function revise(run: Run, { stage, editing }: Wait, note = ''): Promise<Step> {
  if (stage === 'plan') return { to: 'plan' };
  if (stage === 'preflight') return { to: 'stage', stage };
  const lead = editing
    ? 'A person has taken your last change over, and it stays.'
    : 'Your last change was undone.';
  await run.emit({
    type: 'rejected',
    attempt: run.attempt.attempt,
    by: ['reviewer'],
    reason: 'A reviewer asked for a revision.',
    feedback: `${lead} A reviewer asks for a revision: ${note}`,
  });
  await takeBack(run);
  return { to: 'attempt' };
}

async function answer(run: Run, wait: Wait, review: Review | undefined): Promise<Step> {
  if (review?.decision === 'revise') return revise(run, wait, review.note);
  if (wait.stage === 'plan') {
    const text = await readFile(planFile(run.inputs.root, run.id), 'utf8');
    return usePlan(run, text, (refusal) => awaitReading(run, refusal));
  }
  const given = review && { request: wait, review, approved: review.decision === 'approve' };
  const stage = wait.stage === 'unverified' ? 'post_run' : wait.stage;
  const next: Step = stage === 'hand_over' ? { to: 'hand_over' } : { to: 'stage', stage, answer: given };
  if (stage === 'preflight' || stage === 'in_flight') return next;
  // Resuming without an answer tests again, since some doubts about a pass are found only while the tests run.
  const unproven = !run.recall(`tests-${run.latest}`) || (stage === 'post_run' && !review);
  return unproven ? { to: 'retest', next } : next;
}

/** Declining ends the run, unless only `human` Guards asked: then the Gates decide what their failure means. */
function endsRun(review: Review | undefined, wait: Wait | undefined): boolean {
  if (review?.decision !== 'decline') return review?.decision === 'stop';
  return !wait || wait.guards.length === 0 || wait.gates.length > 0 || wait.editing === true;
}

/** Where the run goes on from. Throws a Conflict when an answer cannot be carried out on the project as it is now. */
async function marksAt(
  run: Run,
  present: string,
  wait: Wait | undefined,
  review: Review | undefined,
): Promise<Marks> {
  const revising = review?.decision === 'revise';
  if (wait?.editing) {
    const edited = await withEdit(run, present);
    return revising ? { ...edited, step: edited.placed ?? edited.step, candidate: undefined } : edited;
  }
  const { marks } = run;
  const isApproved = wait?.stage === 'hand_over' && review?.decision === 'approve';
  // Work for another branch stays on the code that it was made for.
  const isForAnother = run.inputs.branch !== undefined || (!isApproved && (await branchLeft(run, present)));
  if (isForAnother && review?.decision !== 'edit') return marks;
  try {
    return await rebased(run, revising ? { ...marks, candidate: undefined } : marks, present);
  } catch (error) {
    if (!(error instanceof Conflict) || (wait && !revising)) throw error;
    return marks;
  }
}

/** Puts the held change in the project. From here on, nothing of it is taken out again unasked. */
function giveToEdit(run: Run, marks: Marks): Promise<Marks> {
  return run.withProject(() => placing(run, marks, marks.candidate ?? marks.step));
}

const resume = (run: Run) => run.emit({ type: 'resume', format: RECORD_FORMAT });

async function recordReview(run: Run, wait: Wait | undefined, review: Review): Promise<void> {
  const { decision, note, signals, role = wait?.reviewers[0] } = review;
  await run.emit({ type: 'review', decision, note, signals, role, by: await identity(run.inputs.root) });
}

/**
 * Takes up a run where its record stops, and gives what to do first. When the held work no longer applies to the
 * project this throws a Refusal, and the run stays as it was.
 */
export async function reopen(run: Run, answered?: Review): Promise<() => Promise<Step> | Step> {
  const wait = run.state.end && run.state.wait;
  // To go on with a plan that waits is to approve it.
  const given = answered ?? (wait?.stage === 'plan' ? { decision: 'approve' as const } : undefined);
  const present = await snapshot(run);
  if (!run.state.tree) await run.emit({ type: 'tree', start: present, step: present });
  const done = wait ? undefined : await handedOverAlready(run, present);
  if (done) return () => resume(run).then(() => done);
  if (given && endsRun(given, wait)) {
    await resume(run);
    await recordReview(run, wait, given);
    return () =>
      ending(
        'stopped',
        given.decision === 'decline' ? 'A reviewer declined.' : 'A reviewer stopped the run.',
      );
  }

  let marks = await marksAt(run, present, wait, given);
  if (given?.decision === 'edit') marks = await giveToEdit(run, marks);
  // An approval is for what was shown. An edit made since is judged first.
  const review =
    wait?.editing && given?.decision === 'approve' && marks.placed !== run.marks.placed ? undefined : given;
  // Before anything is recorded, so that a copy which cannot be made leaves the run waiting.
  if (review?.decision !== 'edit') await run.enter(present);
  await resume(run);
  await run.mark(marks);
  if (review) await recordReview(run, wait, review);

  return async () => {
    if (wait && review?.decision === 'edit') {
      const reasons = ['The change is in your project. Edit it, then have it judged.'];
      return { to: 'wait', request: { ...wait, action: 'pause', reasons } };
    }
    await run.site.moveTo(run.latest);
    if (!wait) return goOn(run);
    return wait.editing && !review ? judgeEdit(run) : answer(run, wait, review);
  };
}
