import { availability } from '../guards/availability';
import type { GuardContext } from '../guards/context';
import type { GuardResult } from '../guards/result';
import { runGuard } from '../guards/run';
import type { Guard } from '../spec/kinds';
import type { Stage } from '../spec/words';
import { keepingGitSetup, supervise } from './supervise';
import { lowest } from './progress';
import type { Run } from './run';

async function contextOf(run: Run, stage: Stage, gitTampering: string[]): Promise<GuardContext> {
  const { inputs, progress, tree } = run;
  const { attempt } = progress;
  const reported = attempt?.patch?.confidence;
  const inFlight = stage === 'in_flight';
  const change =
    stage !== 'preflight' && (await run.change(inFlight ? tree.marks.step : tree.marks.start, tree.latest));
  return {
    root: inputs.root,
    run: run.id,
    stage,
    goal: inputs.goal,
    settings: { ...inputs.settings, test: inputs.test },
    env: run.env,
    signal: run.signal,
    host: run.host,
    workspace: run.workspace,
    change: change
      ? {
          changes: change.changes,
          described: change.described,
          summary: attempt?.patch?.summary ?? '',
          confidence: reported === undefined ? undefined : lowest(progress.confidence, reported),
        }
      : undefined,
    gitTampering,
    tests: inFlight ? undefined : run.recall('passingTests'),
    loop: {
      state: progress.state,
      attempt: attempt?.number ?? 0,
      repeats: progress.repeats,
      costUsd: progress.unpriced ? null : progress.spentUsd,
    },
    judges: inputs.settings.judges?.map((id) => run.cog(id)) ?? run.cogs,
    calls: run.calls(attempt?.number),
  };
}

export async function recordGuard(
  run: Run,
  stage: Stage,
  guard: Guard,
  result: GuardResult,
  ms = 0,
): Promise<void> {
  const attempt = run.progress.attempt?.number;
  await run.emit({ type: 'guard', stage, guard: guard.id, attempt, required: guard.required, ms, ...result });
}

/** Runs Guards side by side. Those that ask a person are left without a result. */
export async function runGuards(
  run: Run,
  stage: Stage,
  guards: Guard[],
  gitTampering: string[] = [],
): Promise<void> {
  const runner = (guard: Guard) => availability(guard, run.inputs.settings).runs;
  const due = guards.filter((guard) => runner(guard) !== 'person');
  for (const { id } of guards) run.progress.guards.delete(id);
  if (due.length === 0) return;

  const context = await contextOf(run, stage, gitTampering);
  const judges = due.some((guard) => runner(guard) === 'cog') ? context.judges : [];
  const agentJudges = judges.some(({ editsTree }) => editsTree);
  const commands = due.some((guard) => runner(guard) === 'command');
  if (agentJudges || commands) await run.tree.openTo('commands');
  else if (judges.length > 0) await run.tree.openTo('user');

  await run.emit({ type: 'activity', doing: 'guards', attempt: run.progress.attempt?.number });
  const check = async (guard: Guard) => {
    const started = performance.now();
    const result = await runGuard(guard, context);
    await recordGuard(run, stage, guard, result, Math.round(performance.now() - started));
  };
  // Every Guard has ended before a fault is passed on, so that none is still running during a restore.
  const checkAll = () => Promise.allSettled(due.map(check));
  // A Guard's command may run the attempt's code, as one that measures coverage does.
  const { result: settled } = await (commands && context.change && !agentJudges
    ? keepingGitSetup(run, "a Guard's command ran", checkAll)
    : supervise(run, judges, checkAll));
  for (const outcome of settled) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  if (agentJudges) await run.tree.reinstate();
}
