import { notify } from '../../gates/notify';
import { locatedIn, mostSevere, requestFor, summarise, type Objection } from '../../gates/verdict';
import { isStop, type Stage } from '../../spec/words';
import { readOutput } from '../../testing/read';
import { PERSON } from '../../track/events';
import { retriesBy } from '../../track/standing';
import { escalate, failAttempt, takeBack } from '../conclude';
import { evaluateRun } from '../evaluation';
import type { Run } from '../run';
import { ending, holdAgain, waitFor, type Step } from '../steps';
import { doubtsOf } from '../verify';

const AFTER: Record<Stage, Step> = {
  preflight: { to: 'baseline' },
  in_flight: { to: 'trial' },
  post_run: { to: 'stage', stage: 'continuous' },
  continuous: { to: 'hand_over' },
};

function explain(objections: Objection[]): string {
  const { reasons, findings } = summarise(objections);
  return [reasons.join(' '), findings].filter(Boolean).join('\n');
}

async function alert(run: Run, objections: Objection[]): Promise<void> {
  const { gates, reviewers } = summarise(objections);
  const { root, settings } = run.inputs;
  const event = await run.emit({ type: 'alert', gates, reviewers, reason: explain(objections) });
  if (settings.notify === undefined) return;
  const problem = await notify(settings.notify, { ...event, run: run.id, root }, { cwd: root, env: run.env });
  if (problem) await run.warn(`The reviewers were not told: ${problem}.`);
}

async function retry(run: Run, stage: Stage, objections: Objection[]): Promise<Step> {
  const detail = explain(objections);
  if (run.state.attempts.at(-1)?.cog === PERSON) return holdAgain('The edited change was sent back.', detail);
  const gates = objections.flatMap((objection) => (objection.from === 'gate' ? [objection.gate] : []));
  const used = (id: string) => retriesBy(run.state, id);
  const spent = gates.find(({ id, max_retries }) => used(id) > max_retries);
  if (spent)
    return ending(
      'stopped',
      `${spent.id} has used up its retries (max_retries: ${spent.max_retries}). ${detail}`,
    );
  if (stage === 'preflight')
    return gates.length < objections.length ? ending('stopped', detail) : { to: 'stage', stage };

  const { reasons } = summarise(objections);
  const by = objections.map((objection) => (objection.from === 'gate' ? objection.gate.id : objection.guard));
  await run.emit({
    type: 'rejected',
    attempt: run.attempt.attempt,
    by,
    reason: reasons.join(' '),
    feedback: `Your last change was refused, and was undone.\n${detail}`,
  });
  // A failed required Guard gets a fingerprint like a test's, so that the loop controller sees when it repeats.
  if (gates.length === 0) return failAttempt(run, readOutput(detail, run.site.copy.root).fingerprint, detail);
  await takeBack(run);
  const again = gates.find(({ id }) => used(id) > 1);
  if (again) await escalate(run, `${again.id} sent the work back again`);
  return { to: 'attempt' };
}

/** Decides a stage's Gates, and takes the most severe action. */
export async function stage(run: Run, step: Extract<Step, { to: 'stage' }>): Promise<Step> {
  const { stage: at, answer } = step;
  const doubts = at === 'post_run' && !answer ? [...(step.unverified ?? []), ...(await doubtsOf(run))] : [];
  const unverified = doubts.length > 0 ? [...new Set(doubts)] : undefined;
  const { objections, results } = await evaluateRun(run, step);
  const action = mostSevere(objections);
  const winning = objections.filter((objection) => objection.action === action);
  if (action === 'stop_and_escalate') await alert(run, winning);
  if (isStop(action)) return ending('stopped', explain(winning));
  if (action === 'retry') return retry(run, at, winning);
  if (action === 'proceed') {
    if (answer && !answer.approved) return ending('stopped', 'The change was declined.');
    const { request } = waitFor('unverified', 'human_review_required', []);
    return unverified ? { to: 'wait', request: { ...request, unverified } } : AFTER[at];
  }
  const located = locatedIn(objections, results);
  return { to: 'wait', request: { ...requestFor(objections), stage: at, unverified, located } };
}
