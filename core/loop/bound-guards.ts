// Runs bound Guards outside a stage: on the starting code, and as part of the job when the tests leave none.
import { isBinding } from '../gates/verdict';
import { availability } from '../guards/availability';
import type { GuardContext } from '../guards/context';
import type { GuardResult } from '../guards/result';
import { runGuard } from '../guards/run';
import type { Guard } from '../spec/kinds';
import { readOutput } from '../testing/read';
import type { Failure, TestRun } from '../testing/types';
import { knownCost, lastIteration } from '../track/standing';
import type { Run } from './run';

/** The part of a Guard's context that is the same at every stage. */
export function commonContext(run: Run) {
  const { inputs, signal, host, state } = run;
  const iteration = lastIteration(state);
  const attempt = state.attempts.at(-1)?.attempt ?? 0;
  return {
    root: inputs.root,
    run: run.id,
    goal: run.forCogs(inputs.goal),
    settings: { ...inputs.settings, test: inputs.test },
    signal,
    host,
    loop: { state: iteration?.state, attempt, repeats: iteration?.repeats ?? 0, costUsd: knownCost(state) },
  };
}

/** Runs a Guard on a checkpoint, which is shown to it as a change to the starting code. */
async function runOn(run: Run, guard: Guard, checkpoint: string): Promise<GuardResult> {
  const context: GuardContext = {
    ...commonContext(run),
    stage: guard.stages.at(-1) ?? 'post_run',
    change: await run.change(run.marks.start, checkpoint),
    gitTampering: [],
    judges: [],
    calls: run.calls(),
  };
  return (await run.visit((place) => runGuard(guard, { ...context, place }))).result;
}

/** What a Guard finds in the starting code. Undefined when its findings are the job, since none may then remain. */
export async function withoutChange(
  run: Run,
  guard: Guard,
  prepare: () => Promise<void>,
): Promise<GuardResult | undefined> {
  if (run.recall('testing')?.guards?.includes(guard.id)) return undefined;
  const { start } = run.marks;
  const name = `guard-${guard.id}-${start}` as const;
  const check = () => prepare().then(() => runOn(run, guard, start));
  if (!run.recall(name)) await run.remember(name, await run.site.whileAt(start, check));
  return run.known(name);
}

/** The bound Guards whose failure would send a change back, whatever the Gates say. */
export function bindingGuards({ inputs: { active, settings } }: Run): Guard[] {
  return active.guards.filter(
    (guard) =>
      availability(guard, settings).runs === 'command' &&
      guard.stages.some((stage) => stage !== 'preflight') &&
      isBinding(guard, active.gates),
  );
}

type Failed = Exclude<GuardResult, { status: 'skipped' }>;

function failuresOf(guard: Guard, { located = [], findings }: Failed): Failure[] {
  const failure = { kind: 'load' as const, exception: null, locations: [] };
  if (located.length === 0) return [{ ...failure, test: `Guard ${guard.id}`, assertion: findings }];
  return located.map(({ path: file, line = 1, message }) => ({
    ...failure,
    test: file,
    assertion: message,
    locations: [{ file, line }],
  }));
}

/** Green tests, with what these Guards find as their failures. `guards` are those that found something. */
export async function withGuards<Tests extends TestRun>(
  run: Run,
  tests: Tests,
  due: Guard[],
  attempt?: number,
) {
  const failed: { guard: Guard; output: string; failures: Failure[] }[] = [];
  for (const guard of due) {
    await run.emit({ type: 'activity', doing: 'guards', attempt });
    const started = performance.now();
    const result = await runOn(run, guard, run.latest);
    if (result.status !== 'failed') continue;
    const { output = '', ...told } = result;
    const ms = Math.round(performance.now() - started);
    await run.emit({
      type: 'guard',
      stage: 'post_run',
      guard: guard.id,
      attempt,
      required: true,
      ms,
      ...told,
    });
    failed.push({ guard, output, failures: failuresOf(guard, result) });
  }
  if (failed.length === 0) return { tests, guards: [] };
  const output = failed.map((one) => one.output).join('\n');
  const found = {
    status: 'failed' as const,
    command: failed.map(({ guard }) => run.inputs.settings.guards[guard.id]?.run).join(' && '),
    failures: failed.flatMap(({ failures }) => failures),
    fingerprint: readOutput(output, run.site.copy.root, { failed: true }).fingerprint,
    complete: false,
    output,
  };
  return { tests: { ...tests, ...found }, guards: failed.map(({ guard }) => guard.id) };
}
