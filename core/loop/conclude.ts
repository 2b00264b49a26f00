import { BLOCKED, type Judgement, type Observation } from '../track/loop-states';
import { observations } from '../track/standing';
import { judgeAttempt } from '../track/controller';
import type { Run } from './run';
import { ending, type Step } from './steps';
import { dependentsOf, taskStates } from './tasks';
import { workerFor, workersOf } from './workers';

interface Conclusion {
  observed: Observation;
  judgement?: Judgement;
  /** What went wrong, for the Cog. */
  detail?: string;
  kept?: boolean;
}

export function judgementOn(run: Run, observed: Observation): Judgement {
  const { step } = run.marks;
  const startingFailure = (run.recall(`focus-${step}`) ?? run.recall(`tests-${step}`))?.fingerprint ?? '';
  const judgement = judgeAttempt(
    { startingFailure, observations: [...observations(run.state), observed] },
    run.inputs.settings.limits,
  );
  // A Cog that gave up is not asked again, though any change that it made is tried.
  const gaveUp =
    run.attempt.reply?.blocked && (judgement.next === 'continue' || judgement.next === 'escalate');
  return gaveUp ? { ...judgement, next: 'escalate', reason: BLOCKED } : judgement;
}

export async function recordIteration(
  run: Run,
  { observed, judgement = judgementOn(run, observed), detail, kept = false }: Conclusion,
): Promise<Judgement> {
  const { attempt, cog } = run.attempt;
  await run.emit({ type: 'iteration', attempt, cog, ...judgement, observed, detail, kept });
  return judgement;
}

export function failAttempt(run: Run, failure: string, detail: string): Promise<Step> {
  const patch = run.attempt.patch?.fingerprint ?? '';
  return conclude(run, { observed: { kind: 'failed', patch, failure }, detail });
}

/** Makes the attempt the next starting state. */
export async function keep(run: Run): Promise<void> {
  await run.mark({ step: run.latest, candidate: undefined });
  await run.site.dropIgnored('forGood');
}

/** Takes the attempt out of the copy. */
export async function takeBack(run: Run): Promise<void> {
  const { attempt, task } = run.attempt;
  const { step, candidate } = run.marks;
  await run.site.moveTo(step);
  await run.site.dropIgnored();
  if (candidate) {
    await run.emit({ type: 'restore', to: step, undo: candidate, attempt });
    await run.mark({ candidate: undefined });
  }
  if (task !== undefined && taskStates(run.state).get(task) === 'done')
    await run.emit({ type: 'task', task, state: 'running' });
}

/** Moves to the next Cog. False when there is none. */
export async function escalate(run: Run, reason: string): Promise<boolean> {
  const { attempt, task, cog } = run.attempt;
  const workers = workersOf(run);
  const from = workers.find(({ id }) => id === cog) ?? workerFor(run, task);
  const to = workers[workers.indexOf(from) + 1];
  if (to) await run.emit({ type: 'escalation', from: from.id, to: to.id, attempt, reason });
  return to !== undefined;
}

async function giveUpTask(run: Run, task: string, reason: string): Promise<Step> {
  await run.emit({ type: 'task', task, state: 'failed', reason });
  for (const { id } of dependentsOf(task, run.known('tasks'))) {
    if (!taskStates(run.state).has(id))
      await run.emit({ type: 'task', task: id, state: 'blocked', reason: `It depends on ${task}.` });
  }
  return { to: 'attempt' };
}

/** Ends an attempt that did not finish the job: keeps it or takes it back, and does as the controller says. */
export async function conclude(run: Run, conclusion: Conclusion): Promise<Step> {
  const { cog, task } = run.attempt;
  const judgement = await recordIteration(run, conclusion);
  await (conclusion.kept ? keep(run) : takeBack(run));
  if (judgement.next !== 'escalate' || (await escalate(run, judgement.reason))) return { to: 'attempt' };
  const reason = `${cog} will not get there (${judgement.reason}), and no Cog is left.`;
  return task === undefined ? ending('unresolved', reason) : giveUpTask(run, task, reason);
}
