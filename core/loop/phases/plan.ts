import { readFileSync } from 'node:fs';
import { checkPlan, type PlanCheck } from '../../plan/check';
import { makePlan } from '../../plan/planner';
import type { Revision } from '../../plan/prompt';
import type { Plan } from '../../plan/schema';
import { unlessMissing } from '../../track/paths';
import { entriesOf } from '../../track/view';
import { writeWhole } from '../../write-whole';
import { afterNoAnswer } from '../pass-over';
import { planFile } from '../plan-file';
import type { Run } from '../run';
import { ending, waitFor, type Step } from '../steps';
import { startOver } from './attempt';
import { ableCogs, strongestWorker, workersOf } from '../workers';

async function record(run: Run, { outcome, problems, warnings, plan }: PlanCheck): Promise<void> {
  const passed = outcome === 'ok' ? (plan?.tasks ?? []) : [];
  const tasks = passed.map(({ id, description, depends_on }) => ({ id, description, depends_on }));
  await run.emit({ type: 'plan', outcome, problems, warnings, tasks });
}

async function follow(run: Run, { tasks }: Plan): Promise<Step> {
  await run.remember('tasks', tasks);
  return { to: 'attempt' };
}

/** Runs a plan that a person wrote or edited, if it passes. */
export async function usePlan(run: Run, text: string, refused: (reason: string) => Step): Promise<Step> {
  const check = await checkPlan(run.site.copy.root, text, { symbols: run.host.symbols });
  await record(run, check);
  if (check.outcome === 'ok' && check.plan) return follow(run, check.plan);
  return refused(`The plan was refused: ${check.problems.join(' ')}`);
}

export function awaitReading(run: Run, refusal?: string): Step {
  const reason = `Read or edit the plan, then approve it: ${planFile(run.inputs.root, run.id)}`;
  return waitFor('plan', 'human_approval_required', refusal ? [refusal, reason] : [reason]);
}

/** The plan as a reviewer left it, and their note. They come from the record, so that they outlast an outage. */
function revisionAsked({ state, inputs, id }: Run): Revision | undefined {
  const review = entriesOf(state).findLast((entry) => entry.type === 'review');
  if (review?.decision !== 'revise') return undefined;
  const text = unlessMissing(() => readFileSync(planFile(inputs.root, id), 'utf8')) ?? '';
  return { text, note: review.note ?? '' };
}

export async function plan(run: Run): Promise<Step> {
  const { root, goal, plan: asked, settings } = run.inputs;
  if (typeof asked === 'object') return usePlan(run, asked.text, (reason) => ending('unresolved', reason));

  const cog = ableCogs(run).find(({ id }) => id === settings.planner) ?? strongestWorker(run);
  // The planner writes no code: whatever an agent changed is taken out before its plan is checked.
  const afterReply = () => startOver(run, cog);
  await startOver(run, cog);
  await run.emit({ type: 'activity', doing: 'plan' });
  const result = await makePlan({
    root: run.site.copy.root,
    top: run.site.copy.top,
    ...run.forCogs({ goal: goal ?? '', revision: revisionAsked(run) }),
    frames: settings.frames,
    cog,
    redactor: run.redactor,
    context: run.calls(undefined, afterReply),
    symbols: run.host.symbols,
    afterReply,
    onCheck: (check) => record(run, check),
  });
  if (result.kind === 'refused' || result.kind === 'unusable') {
    return ending('unresolved', `${cog.id} gave no usable plan: ${result.reason}`);
  }
  const another = workersOf(run).some((other) => other !== cog);
  if (result.kind !== 'plan') return afterNoAnswer(run, { cog, another, again: 'plan' }, result);
  if (asked !== 'only') return follow(run, result.plan);
  writeWhole(planFile(root, run.id), `${JSON.stringify(result.plan, null, 2)}\n`);
  return awaitReading(run);
}
