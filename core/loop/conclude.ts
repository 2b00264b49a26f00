import { diffOf } from '../change/change';
import { judgeAttempt } from './controller';
import { feedbackOn } from './feedback';
import type { Run } from './run';
import type { Judgement, Observation } from '../track/loop-states';
import { ending, type Step } from './steps';
import { dependentsOf } from './tasks';

const TRIES_REMEMBERED = 6;
const DIFF_REMEMBERED = 2000;

export interface Conclusion {
  observed: Observation;
  judgement: Judgement;
  /** What went wrong, for the Cog. */
  detail: string;
  kept?: boolean;
}

export function judgementOn(run: Run, observed: Observation): Judgement {
  const startingFailure = run.recall('stepTests')?.fingerprint ?? '';
  return judgeAttempt(
    { startingFailure, observations: [...run.progress.observations, observed] },
    run.inputs.settings.limits,
  );
}

export async function recordIteration(
  run: Run,
  { observed, judgement, kept = false }: Omit<Conclusion, 'detail'>,
): Promise<void> {
  const { number, cog } = run.attempt;
  await run.emit({ type: 'iteration', attempt: number, cog, ...judgement, observed, kept });
}

/** Restores the attempt, and notes for the next Cog what was tried and what came of it. */
export async function takeBack(run: Run, result: string, feedback: string): Promise<void> {
  const { number, cog, patch, task } = run.attempt;
  let tried = run.recall('briefing')?.tried ?? [];
  if (patch) {
    const diff = (await run.redact(diffOf(await run.change(patch.before, patch.after)))).slice(
      0,
      DIFF_REMEMBERED,
    );
    tried = [...tried, { cog, summary: await run.redact(patch.summary), diff, result }].slice(
      -TRIES_REMEMBERED,
    );
  }
  await run.remember('briefing', { feedback: await run.redact(feedback), tried });
  await run.tree.discard(number);
  if (task !== undefined && run.progress.tasks.get(task) === 'done')
    await run.emit({ type: 'task', task, state: 'running' });
}

/** Moves to the next Cog. False when there is none. */
export async function escalate(run: Run, reason: string): Promise<boolean> {
  const from = run.currentCog;
  const to = run.cogs[run.cogs.indexOf(from) + 1];
  if (to)
    await run.emit({ type: 'escalation', from: from.id, to: to.id, attempt: run.attempt.number, reason });
  return to !== undefined;
}

async function giveUpTask(run: Run, task: string, reason: string): Promise<Step> {
  await run.emit({ type: 'task', task, state: 'failed', reason });
  for (const { id } of dependentsOf(task, run.known('tasks'))) {
    if (!run.progress.tasks.has(id))
      await run.emit({ type: 'task', task: id, state: 'blocked', reason: `It depends on ${task}.` });
  }
  await run.remember('briefing', undefined);
  return { to: 'attempt' };
}

/** Ends an attempt that did not finish the job: keeps or restores it, and does as the controller says. */
export async function conclude(run: Run, conclusion: Conclusion): Promise<Step> {
  const { judgement, detail, kept = false } = conclusion;
  const { cog, task } = run.attempt;
  await recordIteration(run, conclusion);
  const feedback = feedbackOn(judgement, kept, detail);
  if (kept) {
    await run.tree.keep();
    await run.remember('briefing', { feedback, tried: [] });
  } else {
    await takeBack(run, detail.split('\n', 1)[0] ?? '', feedback);
  }
  if (judgement.next !== 'escalate' || (await escalate(run, judgement.reason))) return { to: 'attempt' };
  const reason = `${cog} will not get there (${judgement.reason}), and no Cog is left.`;
  return task === undefined ? ending('unresolved', reason) : giveUpTask(run, task, reason);
}
