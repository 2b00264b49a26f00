import { keysOf } from '../../cogs/keys';
import type { Cog } from '../../cogs/types';
import { Refusal } from '../../faults';
import { dryRun } from '../../patch/dry-run';
import { checkCreated } from '../../plan/check';
import type { Task } from '../../plan/schema';
import { askForChange } from '../../prompt/repair';
import { patchFingerprint } from '../../workspace/diff';
import { supervise } from '../supervise';
import { conclude, judgementOn } from '../conclude';
import { limitOnAttempt, unreachable } from '../limits';
import type { Run } from '../run';
import { ending, type Step } from '../steps';
import { nextTask } from '../tasks';
import { testTree } from '../testing';

export async function beginAttempt(run: Run, cog: string, task?: string): Promise<number> {
  const attempt = (run.progress.attempt?.number ?? 0) + 1;
  await run.emit({ type: 'attempt', attempt, cog, task, before: run.tree.marks.step });
  return attempt;
}

/** An agent often does a later task's work along with an earlier one's. What the task was to create shows it. */
async function isDoneAlready(run: Run): Promise<boolean> {
  const { task, inputs, host } = run;
  if (!task || task.creates.files.length + task.creates.symbols.length === 0) return false;
  const { missing, warnings } = await checkCreated(inputs.root, task, { symbols: host.symbols });
  return missing.length + warnings.length === 0;
}

/** Records the candidate as this attempt's patch. False when it changes nothing, and there is nothing to judge. */
export async function recordPatch(
  run: Run,
  told: { summary: string; confidence?: number },
): Promise<boolean> {
  const [before, after] = [run.tree.marks.step, run.tree.latest];
  const changes = await run.workspace.changes(before, after);
  if (changes.length === 0) {
    if (!(await isDoneAlready(run))) return false;
    await run.notice('info', 'Nothing was changed, but an earlier task made all that this one promises.');
  }
  await run.emit({
    type: 'patch',
    attempt: run.attempt.number,
    outcome: 'applied',
    before,
    after,
    fingerprint: patchFingerprint(changes),
    ...(await run.recordChange(before, after)),
    summary: told.summary,
    confidence: told.confidence,
  });
  return true;
}

export async function withoutPatch(run: Run, outcome: 'refused' | 'empty', reason: string): Promise<Step> {
  await run.emit({ type: 'patch', attempt: run.attempt.number, outcome, reason });
  return noOutput(run, reason);
}

function noOutput(run: Run, detail: string): Promise<Step> {
  const observed = { kind: 'no_output' } as const;
  return conclude(run, { observed, judgement: judgementOn(run, observed), detail });
}

/** Dry-runs a model's reply and writes it. Gives the step to take when that cannot be done. */
async function applyReply(run: Run, text: string, complete: boolean): Promise<Step | undefined> {
  const dry = await dryRun(run.inputs.root, text, { complete });
  if (dry.kind === 'no_patch') return withoutPatch(run, 'empty', 'The reply holds no patch.');
  if (dry.kind === 'refused') return withoutPatch(run, 'refused', dry.reason);
  if (dry.edits.length === 0) return withoutPatch(run, 'empty', 'The patch changes nothing.');
  try {
    await run.tree.write(dry.edits);
    return undefined;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return withoutPatch(run, 'refused', error.message);
  }
}

async function ask(run: Run, cog: Cog, task: Task | undefined) {
  const { root, goal, test, settings } = run.inputs;
  const { number } = run.attempt;
  const tests = run.known('stepTests');
  const brief = {
    root,
    goal,
    task,
    frames: settings.frames,
    testCommand: test,
    keys: await keysOf(settings.cogs, run.host),
    failure: tests.status === 'failed' ? tests : undefined,
    ...(run.recall('briefing') ?? { tried: [] }),
  };
  await run.tree.handTo(cog);
  await run.emit({ type: 'activity', doing: 'cog', attempt: number });
  return supervise(run, [cog], () =>
    askForChange(
      cog,
      brief,
      run.calls(number, () => run.tree.startOver(cog, number)),
    ),
  );
}

/** Asks the Cog for a change, and puts it in the tree for the Gates to see. */
export async function attempt(run: Run): Promise<Step> {
  const { progress, tree } = run;
  const tasks = run.recall('tasks');
  const task = tasks && nextTask(tasks, progress.tasks);
  if (tasks && !task) {
    const failed = tasks.filter(({ id }) => progress.tasks.get(id) === 'failed').map(({ id }) => id);
    return ending(
      'unresolved',
      `No Cog could finish ${failed.length === 1 ? 'task' : 'tasks'} ${failed.join(', ')}.`,
    );
  }
  const limit = limitOnAttempt(progress, run.inputs.settings.limits);
  if (limit) return limit;
  if (!run.recall('stepTests')) await run.remember('stepTests', await testTree(run, 'baseline'));
  if (task && !progress.tasks.has(task.id)) await run.emit({ type: 'task', task: task.id, state: 'running' });

  const cog = run.currentCog;
  await beginAttempt(run, cog.id, task?.id);
  const { result: answer, gitTampering } = await ask(run, cog, task);
  if (answer.kind === 'unusable') return noOutput(run, answer.reason);
  if (answer.kind !== 'change') return unreachable(answer);

  if (cog.editsTree) await tree.collect();
  else {
    const refused = await applyReply(run, answer.text, answer.truncationChecked);
    if (refused) return refused;
  }
  if (!(await recordPatch(run, answer)) && gitTampering.length === 0)
    return withoutPatch(run, 'empty', 'No file was changed.');
  return { to: 'stage', stage: 'in_flight', gitTampering };
}
