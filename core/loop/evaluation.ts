import { evaluateStage } from '../gates/evaluate';
import type { Objection } from '../gates/verdict';
import { lowest } from './progress';
import type { Run } from './run';
import type { Step } from './steps';
import { keepingGitSetup, supervise } from './supervise';

/** Evaluates a stage on the run's change: the attempt's at `in_flight`, and later the whole run's. */
export async function objectionsAt(
  run: Run,
  { stage, answer, gitTampering = [] }: Extract<Step, { to: 'stage' }>,
): Promise<Objection[]> {
  const { inputs, progress, tree } = run;
  const { attempt } = progress;
  const reported = attempt?.patch?.confidence;
  const inFlight = stage === 'in_flight';
  const judges = inputs.settings.judges?.map((id) => run.cog(id)) ?? run.cogs;
  const due = inputs.active.guards.filter(({ stages }) => stages.includes(stage));
  const agents = due.some(({ method }) => method === 'cog')
    ? judges.filter(({ editsTree }) => editsTree)
    : [];
  if (agents.length > 0) await tree.openTo('commands');
  if (due.length > 0 && !answer)
    await run.emit({ type: 'activity', doing: 'guards', attempt: attempt?.number });
  const { result } = await supervise(run, agents, async () =>
    evaluateStage({
      active: inputs.active,
      earlier: progress.guards,
      answer,
      record: (event) => run.emit({ ...event, attempt: attempt?.number }),
      async withPlace(work) {
        await tree.openTo('commands');
        const place = { root: inputs.root, env: run.env, command: (text: string) => text };
        return agents.length > 0
          ? work(place)
          : (await keepingGitSetup(run, "a Guard's command ran", () => work(place))).result;
      },
      context: {
        root: inputs.root,
        run: run.id,
        stage,
        goal: inputs.goal,
        settings: { ...inputs.settings, test: inputs.test },
        signal: run.signal,
        host: run.host,
        change:
          stage === 'preflight'
            ? undefined
            : await run.change(inFlight ? tree.marks.step : tree.marks.start, tree.latest),
        claims: attempt?.patch && {
          summary: attempt.patch.summary,
          confidence: reported === undefined ? undefined : lowest(progress.confidence, reported),
        },
        gitTampering,
        baseline: run.recall('baseline'),
        tests: inFlight ? undefined : run.recall('passingTests'),
        loop: {
          state: progress.state,
          attempt: attempt?.number ?? 0,
          repeats: progress.repeats,
          costUsd: progress.unpriced ? null : progress.spentUsd,
        },
        judges,
        calls: run.calls(attempt?.number),
      },
    }),
  );
  if (agents.length > 0) await tree.reinstate();
  return result.objections;
}
