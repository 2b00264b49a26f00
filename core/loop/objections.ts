import {
  decideGate,
  findingsOf,
  gateObjection,
  gatesDue,
  guardObjections,
  mostSevere,
  type Objection,
} from '../gates/verdict';
import { answerOf } from '../guards/human';
import type { Gate, Guard } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import type { Stage } from '../spec/words';
import { recordGuard, runGuards } from './guarding';
import { signalsFor } from './review';
import type { Run } from './run';
import type { Answer } from './steps';

/** Whether the Gate could not decide before this person had answered one of its Guards. */
function waitedFor({ request }: Answer, gate: Gate): boolean {
  return (
    !request.gates.includes(gate.id) &&
    gate.guards.some((guard) => request.guards.includes(referenceId(guard)))
  );
}

async function recordAnswer(
  run: Run,
  stage: Stage,
  due: Guard[],
  { request, review, approved }: Answer,
): Promise<void> {
  for (const guard of due.filter(({ id }) => request.guards.includes(id))) {
    await recordGuard(
      run,
      stage,
      guard,
      answerOf(guard, { approved, note: review.note, signals: signalsFor(guard, review.signals) }),
    );
  }
}

/** Runs a Gate's further Guards. Unless there are some and all pass, a person decides. */
async function validate(run: Run, stage: Stage, objection: Objection): Promise<Objection[]> {
  const further = objection.from === 'gate' ? (run.inputs.active.further[objection.gate.id] ?? []) : [];
  await runGuards(run, stage, further);
  const doubting = further
    .map(({ id }) => id)
    .filter((id) => run.progress.guards.get(id)?.status !== 'passed');
  if (further.length > 0 && doubting.length === 0) return [];
  const why =
    further.length === 0
      ? 'No further Guard is bound to it under `additional_validation`.'
      : `${doubting.join(', ')} did not pass.`;
  const findings = [objection.findings, findingsOf(doubting, run.progress.guards)].filter(Boolean).join('\n');
  return [{ ...objection, action: 'human_review_required', reason: `${objection.reason} ${why}`, findings }];
}

/**
 * Runs a stage's Guards, decides and records its Gates, and gives what stands in the way of going on. With a
 * person's answer, the Guards' earlier results stand, and only the Gates that waited for the answer decide anew.
 */
export async function objectionsAt(
  run: Run,
  { stage, answer, gitTampering }: { stage: Stage; answer?: Answer; gitTampering?: string[] },
): Promise<Objection[]> {
  const { active } = run.inputs;
  const { guards: results, attempt } = run.progress;
  const due = active.guards.filter(({ stages }) => stages.includes(stage));
  const failed = ({ id }: Guard) => results.get(id)?.status === 'failed';
  const notFailed = due.filter((guard) => !failed(guard));
  if (answer) await recordAnswer(run, stage, due, answer);
  else await runGuards(run, stage, due, gitTampering);

  const fromGuards = guardObjections(due, active.gates, results);
  const unanswered = fromGuards.flatMap((objection) =>
    objection.from === 'unanswered' ? [objection.guard] : [],
  );
  const objections: Objection[] = [];
  for (const gate of gatesDue(stage, active, notFailed.filter(failed))) {
    if (answer && !waitedFor(answer, gate)) continue;
    const decision = decideGate(gate, active.guards, results);
    await run.emit({
      type: 'gate',
      stage,
      attempt: attempt?.number,
      when: gate.when,
      ...decision,
      gate: gate.id,
    });
    const awaitsAnswer = decision.holds === null && decision.skipped.some((id) => unanswered.includes(id));
    if (decision.action !== 'proceed' && !awaitsAnswer) objections.push(gateObjection(decision, results));
  }
  objections.push(...fromGuards.filter(({ from }) => !(answer?.approved && from === 'skipped')));

  if (mostSevere(objections) !== 'additional_validation') return objections;
  const remaining: Objection[] = [];
  for (const objection of objections) remaining.push(...(await validate(run, stage, objection)));
  return remaining;
}
