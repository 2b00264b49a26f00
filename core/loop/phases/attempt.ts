import { posix } from 'node:path';
import type { Cog } from '../../cogs/types';
import { statIfThere } from '../../disk';
import { onDisk } from '../../git/names';
import { dryRun } from '../../patch/dry-run';
import { checkCreated } from '../../plan/check';
import type { Task } from '../../plan/schema';
import { askForChange } from '../../prompt/repair';
import { mayDecideTests } from '../../testing/paths';
import { listText } from '../../text';
import { nextAttemptNumber } from '../../track/standing';
import { patchFingerprint } from '../../workspace/diff';
import { briefingFor } from '../briefing';
import { conclude } from '../conclude';
import { formatted } from '../format';
import { asTold } from '../job';
import { limitOnAttempt, uncountedCost } from '../limits';
import { afterNoAnswer } from '../pass-over';
import type { Run } from '../run';
import { ending, type Step } from '../steps';
import { nextTask, taskStates } from '../tasks';
import { testCopy } from '../testing';
import { strongestWorker, workerFor } from '../workers';

export async function beginAttempt(run: Run, cog: string, task?: string): Promise<number> {
  const attempt = nextAttemptNumber(run.state);
  await run.emit({ type: 'attempt', attempt, cog, task, before: run.marks.step });
  const uncounted = uncountedCost(run.state, run.inputs, cog);
  if (uncounted) await run.warn(uncounted);
  return attempt;
}

/** An agent often does a later task's work along with an earlier one's. What the task was to create shows it. */
async function isDoneAlready(run: Run): Promise<boolean> {
  const { task, site, host } = run;
  if (!task || task.creates.files.length + task.creates.symbols.length === 0) return false;
  const { missing, warnings } = await checkCreated(site.copy.root, task, { symbols: host.symbols });
  return missing.length + warnings.length === 0;
}

/** Records the candidate as this attempt's patch. False when it changes nothing, and there is nothing to judge. */
export async function recordPatch(
  run: Run,
  told: { summary: string; confidence?: number },
): Promise<boolean> {
  const [before, after] = [run.marks.step, run.latest];
  const { files: changes } = await run.change(before, after);
  if (changes.length === 0) {
    if (!(await isDoneAlready(run))) return false;
    await run.notice('info', 'Nothing was changed, but an earlier task made all that this one promises.');
  }
  await run.emit({
    type: 'patch',
    attempt: run.attempt.attempt,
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

export async function withoutPatch(run: Run, outcome: 'refused' | 'empty', why: string): Promise<Step> {
  const { reply } = run.attempt;
  const reason = (reply?.blocked && reply.said) || why;
  await run.emit({ type: 'patch', attempt: run.attempt.attempt, outcome, reason });
  return noOutput(run, reason);
}

const noOutput = (run: Run, detail: string) => conclude(run, { observed: { kind: 'no_output' }, detail });

/** Dry-runs a model's reply and writes it in the copy. Gives its files, or the step to take when it has none. */
async function applyReply(run: Run, text: string, complete: boolean): Promise<string[] | Step> {
  const { copy } = run.site;
  const dry = await dryRun(copy.root, text, { complete, redactor: run.redactor });
  if (dry.kind === 'no_patch') return withoutPatch(run, 'empty', 'The reply holds no patch.');
  if (dry.kind === 'refused') return withoutPatch(run, 'refused', dry.reason);
  if (dry.edits.length === 0) return withoutPatch(run, 'empty', 'The patch changes nothing.');
  const files = dry.edits.map(({ path, bytes, mode }) => {
    const fromTop = posix.join(run.prefix, path);
    const kept = statIfThere(onDisk(copy.top, fromTop))?.mode ?? 0o666 & ~process.umask();
    return {
      path: fromTop,
      content: bytes && { bytes, mode: (mode ?? kept) & 0o7777, type: 'file' as const },
    };
  });
  const [ignored] = await run.workspace.ignored(
    run.marks.start,
    files.map(({ path }) => path),
  );
  const reason = `Git ignores ${ignored}, so an edit there cannot be part of the change.`;
  if (ignored) return withoutPatch(run, 'refused', reason);
  await copy.put(files);
  return files.map(({ path }) => path);
}

/** Before a Cog is asked, or asked again, the copy holds the starting state and nothing else. */
export async function startOver(run: Run, cog: Cog): Promise<void> {
  await run.site.moveTo(run.marks.step);
  if (cog.editsTree) run.site.lend();
}

async function ask(run: Run, cog: Cog, task: Task | undefined) {
  const { goal, test, settings } = run.inputs;
  const { attempt: number } = run.attempt;
  const tests = run.known(`tests-${run.marks.step}`);
  const told = {
    goal,
    task,
    testCommand: tests.command ?? test,
    failure: tests.status === 'failed' ? asTold(run, tests) : undefined,
    ...(await briefingFor(run, task?.id)),
  };
  const brief = {
    ...run.forCogs(told),
    root: run.site.copy.root,
    top: run.site.copy.top,
    frames: settings.frames,
    redactor: run.redactor,
  };
  await startOver(run, cog);
  await run.emit({ type: 'activity', doing: 'cog', attempt: number });
  return askForChange(
    cog,
    brief,
    run.calls(number, () => startOver(run, cog)),
  );
}

/** Asks the Cog for a change, and holds it in the copy for the Gates to see. */
export async function attempt(run: Run): Promise<Step> {
  const states = taskStates(run.state);
  const tasks = run.recall('tasks');
  const task = tasks && nextTask(tasks, states);
  if (tasks && !task) {
    const failed = tasks.filter(({ id }) => states.get(id) === 'failed').map(({ id }) => id);
    return ending(
      'unresolved',
      `No Cog could finish ${failed.length === 1 ? 'task' : 'tasks'} ${failed.join(', ')}.`,
    );
  }
  const limit = limitOnAttempt(run.state, run.inputs);
  if (limit) return limit;
  const stepTests = `tests-${run.marks.step}` as const;
  if (!run.recall(stepTests)) {
    // The project has moved on, and with it perhaps the job.
    if (run.marks.step === run.marks.start) return { to: 'baseline' };
    await run.remember(stepTests, await testCopy(run, 'baseline'));
  }
  if (task && !states.has(task.id)) await run.emit({ type: 'task', task: task.id, state: 'running' });

  // The build may need such a folder, and this attempt's tests must not find it.
  if (run.site.leftovers.holdsStrayFolder) await run.site.dropWrittenByCommands();
  const cog = workerFor(run, task?.id);
  await beginAttempt(run, cog.id, task?.id);
  const answer = await ask(run, cog, task);
  if (answer.kind === 'unusable') return noOutput(run, answer.reason);
  if (answer.kind !== 'change')
    return afterNoAnswer(run, { cog, another: cog !== strongestWorker(run), again: 'attempt' }, answer);

  const written = cog.editsTree ? undefined : await applyReply(run, answer.text, answer.truncationChecked);
  if (written && 'to' in written) return written;
  const { checkpoint, ignored, gitTampering, dropped } = await run.site.collect(written);
  if (dropped.length > 0) {
    const reason = `Git's HEAD was moved off the commit that holds the user's uncommitted work in ${listText(dropped)}. Edit the files, and do not reset, revert or leave that commit.`;
    return withoutPatch(run, 'refused', reason);
  }
  await run.mark({ candidate: await formatted(run, checkpoint) });
  if ((await recordPatch(run, answer)) || gitTampering.length > 0)
    return { to: 'stage', stage: 'in_flight', gitTampering };
  const unseen = ignored.filter(mayDecideTests);
  const only = `Only files that git ignores were changed, and those are no part of a change: ${listText(unseen)}.`;
  return withoutPatch(run, 'empty', unseen.length > 0 ? only : 'No file was changed.');
}
