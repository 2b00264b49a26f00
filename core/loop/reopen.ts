import { readFile } from 'node:fs/promises';
import { identity } from '../git/repository';
import type { EventOf } from '../track/events';
import { takeBack } from './conclude';
import { beginAttempt, recordPatch, withoutPatch } from './phases/attempt';
import { awaitReading, usePlan } from './phases/plan';
import { planFile } from './plan-file';
import { PERSON } from './progress';
import type { Review } from './review';
import type { Run } from './run';
import { ending, type Step } from './steps';
import { putGitSetupBack } from './supervise';
import type { Writer } from './tree';

type Wait = EventOf<'wait'>;

/** The first phase that the run has not finished, when no change is on hand. */
function nextPhase(run: Run): Step {
  const { goal, plan } = run.inputs;
  if (!run.recall('baseline')) return { to: 'stage', stage: 'preflight' };
  return { to: goal !== undefined && plan !== 'skip' && !run.recall('tasks') ? 'plan' : 'attempt' };
}

/** Who, besides the user, may have written to the tree after the last thing that an interrupted run recorded. */
function lastWriter(run: Run): Writer {
  const { attempt } = run.progress;
  if (nextPhase(run).to === 'plan')
    return run.cog(run.inputs.settings.planner).editsTree ? 'commands' : 'user';
  if (!attempt || attempt.patch || attempt.counted) return 'user';
  return attempt.answered || attempt.cog === PERSON || run.cog(attempt.cog).editsTree ? 'commands' : 'user';
}

/** A change that was being judged is judged again, so that it is not paid for twice. */
async function goOn(run: Run): Promise<Step> {
  const { attempt } = run.progress;
  const onHand =
    run.tree.marks.candidate !== undefined && attempt?.patch && (attempt.kept || !attempt.counted);
  if (onHand) {
    await run.tree.reinstate();
    return { to: 'stage', stage: 'in_flight' };
  }
  await run.tree.discard(attempt?.number);
  return nextPhase(run);
}

async function judgeEdit(run: Run): Promise<Step> {
  await beginAttempt(run, PERSON, run.progress.attempt?.task);
  await run.tree.collect();
  const changed = await recordPatch(run, { summary: 'Edited by a person.' });
  return changed
    ? { to: 'stage', stage: 'in_flight' }
    : withoutPatch(run, 'empty', 'The edit left no change.');
}

async function revise(run: Run, { stage }: Wait, note = ''): Promise<Step> {
  if (stage === 'plan') return { to: 'plan', note };
  const feedback = `A reviewer asks for a revision: ${note}`;
  if (stage === 'preflight') {
    await run.remember('briefing', { feedback, tried: [] });
    return { to: 'stage', stage };
  }
  const reason = 'A reviewer asked for a revision.';
  await run.emit({ type: 'rejected', attempt: run.attempt.number, by: ['reviewer'], reason, feedback });
  await takeBack(run, reason, `Your last change was undone. ${feedback}`);
  return { to: 'attempt' };
}

async function handToEditor(run: Run, wait: Wait): Promise<Step> {
  const reason = `The change is in the tree. Edit it, then \`gatehouse resume ${run.id}\`.`;
  await run.emit({ ...wait, action: 'pause', reasons: [reason], editing: true });
  return ending('waiting', reason);
}

async function answer(run: Run, wait: Wait, review: Review | undefined, movedOn: boolean): Promise<Step> {
  if (review?.decision === 'revise') return revise(run, wait, review.note);
  if (review?.decision === 'edit') return handToEditor(run, wait);
  if (wait.stage === 'plan') {
    const text = await readFile(planFile(run.inputs.root, run.id), 'utf8');
    return usePlan(run, text, (refusal) => awaitReading(run, refusal));
  }
  const stage = wait.stage === 'unverified' ? 'post_run' : wait.stage;
  const next: Step = {
    to: 'stage',
    stage,
    answer: review && { request: wait, review, approved: review.decision === 'approve' },
  };
  // Without an answer the pass must stand by itself, and what made it doubtful may show only while the tests run.
  const unproven = stage === 'post_run' ? movedOn || !review : movedOn && stage === 'continuous';
  return unproven ? { to: 'retest', next } : next;
}

/** Declining ends the run, unless only `human` Guards asked: then the Gates decide what their failure means. */
function endsRun(review: Review | undefined, wait: Wait | undefined): boolean {
  if (review?.decision !== 'decline') return review?.decision === 'stop';
  return !wait || wait.guards.length === 0 || wait.gates.length > 0 || wait.editing === true;
}

/**
 * Takes up a run where its record stops, and gives what to do first. When the held work no longer applies to the
 * tree this throws a Refusal, and the run stays as it was.
 */
export async function reopen(run: Run, review?: Review): Promise<() => Promise<Step>> {
  const { tree } = run;
  const { wait, end, lastAt } = run.progress;
  const ends = endsRun(review, wait);
  let movedOn = false;
  // An edit that is never handed in is no attempt: what it did outside the held change stays the user's.
  if (wait?.editing) await tree.openTo(review ? 'user' : 'person');
  else if (!wait && !end) await tree.takeOver(lastWriter(run), lastAt);
  else if (ends) tree.letGo();
  else
    ({ movedOn } = await tree.bringBack({
      withCandidate: wait !== undefined && review?.decision !== 'revise',
    }));

  await run.emit({ type: 'resume' });
  await tree.mark(tree.marks);
  // Whether `setup` has seen what an earlier process wrote or restored is not known.
  tree.wrote(run.progress.patched);
  await putGitSetupBack(run, 'since the run was interrupted');
  if (review) {
    const { decision, note, signals, role = wait?.reviewers[0] } = review;
    await run.emit({ type: 'review', decision, note, signals, role, by: await identity(run.inputs.root) });
  }
  if (movedOn) await run.remember('stepTests', undefined);

  return async () => {
    if (ends)
      return ending(
        'stopped',
        review?.decision === 'decline' ? 'A reviewer declined.' : 'A reviewer stopped the run.',
      );
    if (!wait) return goOn(run);
    return wait.editing && !review ? judgeEdit(run) : answer(run, wait, review, movedOn);
  };
}
