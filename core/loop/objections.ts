import {
  decideStage,
  findingsOf,
  gateObjection,
  guardObjections,
  mostSevere,
  type Objection,
} from '../gates/verdict';
import { answerOf } from '../guards/human';
import type { Guard } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import type { Stage } from '../spec/words';
import { recordGuard, runGuards } from './guarding';
import { signalsFor } from './review';
import type { Run } from './running';
import type { Answer } from './steps';

/** Whether a person's answer has dealt with this objection. */
function isSettled(objection: Objection, answer?: Answer): boolean {
  if (!answer?.approved) return false;
  return objection.from === 'gate'
    ? answer.request.gates.includes(objection.gate.id)
    : objection.from === 'skipped';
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
  if (answer) await recordAnswer(run, stage, due, answer);
  else await runGuards(run, stage, due, gitTampering);

  const fromGuards = guardObjections(due, active.gates, results);
  const unanswered = fromGuards.flatMap((objection) =>
    objection.from === 'unanswered' ? [objection.guard] : [],
  );
  const objections: Objection[] = [];
  for (const decision of decideStage(stage, active, results)) {
    const { gate, ...decided } = decision;
    const objection = gateObjection(decision, results);
    if (isSettled(objection, answer)) continue;
    if (!answer || gate.guards.some((guard) => answer.request.guards.includes(referenceId(guard)))) {
      await run.emit({
        type: 'gate',
        stage,
        gate: gate.id,
        attempt: attempt?.number,
        when: gate.when,
        ...decided,
      });
    }
    const awaitsAnswer = decided.holds === null && decided.skipped.some((id) => unanswered.includes(id));
    if (decided.action !== 'proceed' && !awaitsAnswer) objections.push(objection);
  }
  objections.push(...fromGuards.filter((objection) => !isSettled(objection, answer)));

  if (mostSevere(objections) !== 'additional_validation') return objections;
  const remaining: Objection[] = [];
  for (const objection of objections) remaining.push(...(await validate(run, stage, objection)));
  return remaining;
}
