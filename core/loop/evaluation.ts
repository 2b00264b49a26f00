import { evaluateStage } from '../gates/evaluate';
import type { GuardContext } from '../guards/context';
import { confidenceIn, guardResults } from '../track/standing';
import { commonContext, withoutChange } from './bound-guards';
import type { Run } from './run';
import type { Step } from './steps';
import { testCopy } from './testing';
import { ableCogs, cogNamed } from './workers';

type StageStep = Extract<Step, { to: 'stage' }>;

/** The change is the attempt's at `in_flight`, and later the whole run's. */
async function contextOf(run: Run, { stage, gitTampering = [] }: StageStep): Promise<GuardContext> {
  const { inputs, state, marks, latest } = run;
  const attempt = state.attempts.at(-1);
  const inFlight = stage === 'in_flight';
  return {
    ...commonContext(run),
    stage,
    change:
      stage === 'preflight' ? undefined : await run.change(inFlight ? stepJudged(run) : marks.start, latest),
    claims: attempt?.patch && { summary: attempt.patch.summary, confidence: confidenceIn(state) },
    gitTampering,
    baseline: run.recall('baseline'),
    tests: inFlight || stage === 'preflight' ? undefined : run.recall(`tests-${latest}`),
    experiment:
      stage === 'post_run'
        ? (files) => run.site.withFiles(files, () => testCopy(run, 'experiment', attempt?.attempt))
        : undefined,
    judges: inputs.settings.judges?.map((id) => cogNamed(run, id)) ?? ableCogs(run),
    calls: run.calls(attempt?.attempt),
  };
}

/** A step that a person edited may never have got past `in_flight`, so it is judged with what is built on it. */
function stepJudged({ marks }: Run): string {
  return marks.placed ? marks.start : marks.step;
}

/** Evaluates a stage on the run's change. */
export async function evaluateRun(run: Run, step: StageStep) {
  const { active } = run.inputs;
  const attempt = run.state.attempts.at(-1)?.attempt;
  const context = await contextOf(run, step);
  const guards = [
    ...active.guards.filter(({ stages }) => stages.includes(step.stage)),
    ...Object.values(active.further).flat(),
  ];
  const agentJudges =
    guards.some(({ method }) => method === 'cog') && context.judges.some(({ editsTree }) => editsTree);
  if (agentJudges) run.site.lend();
  if (guards.length > 0 && !step.answer) await run.emit({ type: 'activity', doing: 'guards', attempt });
  const prepare = async () => {
    const { site } = run;
    if (!context.tests) return;
    await site.dropEarlierBuild();
    if (!site.output.isLackingFor(site.at)) return;
    // In a lent copy, what the tests write would be taken for the judge's.
    await site.moveTo(site.at);
    await testCopy(run, 'guards', attempt, { only: 'all' });
  };
  const evaluated = await evaluateStage({
    active,
    context,
    earlier: guardResults(run.state),
    answer: step.answer,
    record: (event) => run.emit({ ...event, attempt }),
    withoutChange: (guard) => withoutChange(run, guard, prepare),
    withPlace: async (work) => {
      await prepare();
      if (agentJudges) run.site.lend();
      return (await run.visit(work)).result;
    },
  });
  // Nothing that a Guard's command or a judge wrote is part of what is tested next.
  await run.site.moveTo(run.latest);
  return evaluated;
}
