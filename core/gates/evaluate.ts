// The one evaluation of a change. It knows nothing of who made the change, or of what is done about the verdict.
import { availability } from '../guards/availability';
import type { GuardContext, Place } from '../guards/context';
import { besideOldFailure, mayBeOld, onlyNewFindings } from '../guards/findings';
import { answerOf, signalsFor } from '../guards/human';
import type { GuardResult } from '../guards/result';
import { runGuard } from '../guards/run';
import type { Gate, Guard } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import type { EventBody, EventOf, Request } from '../track/events';
import { listRuns } from '../track/runs';
import type { ActiveGates } from './active';
import {
  decideGate,
  findingsText,
  gateObjection,
  gatesDue,
  guardObjections,
  isBinding,
  mostSevere,
  type GuardResults,
  type Objection,
} from './verdict';

/** A person's answer to a request. */
export interface Answer {
  request: Request;
  review: Pick<EventOf<'review'>, 'note' | 'signals'>;
  approved: boolean;
}

export interface Evaluation {
  active: ActiveGates;
  /** Its `stage` is the one evaluated. */
  context: Omit<GuardContext, 'place' | 'runs'>;
  /** The Guards' results at earlier stages, or at this one before a person answered. */
  earlier: GuardResults;
  answer?: Answer;
  /** Runs `work` in a folder that holds the change. Called only when a bound command is due. */
  withPlace<T>(work: (place: Place) => Promise<T>): Promise<T>;
  /**
   * Runs a bound Guard on the code without the change. Called only for one that failed, and never inside
   * `withPlace`.
   */
  withoutChange?(guard: Guard): Promise<GuardResult | undefined>;
  /** Compares even a bound Guard's failure that names no file, unless a Gate decides on its signals. */
  excusesOldGuards?: boolean;
  /** Called with each Guard's result and each Gate's decision. */
  record(event: Extract<EventBody, { type: 'guard' | 'gate' }>): Promise<unknown>;
}

type Results = Map<string, GuardResult>;

async function recordGuard(
  evaluation: Evaluation,
  results: Results,
  guard: Guard,
  result: GuardResult,
  ms = 0,
) {
  const { stage } = evaluation.context;
  const told = result.status === 'skipped' ? result : { ...result, output: undefined };
  results.set(guard.id, told);
  await evaluation.record({ type: 'guard', stage, guard: guard.id, required: guard.required, ms, ...told });
}

/** Runs Guards side by side. Those that ask a person are left without a result. */
async function runGuards(evaluation: Evaluation, results: Results, guards: Guard[]): Promise<void> {
  const { context } = evaluation;
  const runner = (guard: Guard) => availability(guard, context.settings).runs;
  const due = guards.filter((guard) => runner(guard) !== 'person');
  for (const { id } of guards) results.delete(id);

  const toCompare: { guard: Guard; result: GuardResult; ms: number }[] = [];
  // `allSettled`, so that no Guard is still running in the folder when an error releases it.
  const checkAll = (batch: Guard[], place?: Place) =>
    Promise.allSettled(
      batch.map(async (guard) => {
        const started = performance.now();
        const result = await runGuard(guard, { ...context, place, runs: () => listRuns(context.root) });
        const ms = Math.round(performance.now() - started);
        const sendsBack = result.status === 'failed' && isBinding(guard, evaluation.active.gates);
        const isAny = evaluation.excusesOldGuards && sendsBack && runner(guard) === 'command';
        if (context.change && (isAny || mayBeOld(result))) toCompare.push({ guard, result, ms });
        else await recordGuard(evaluation, results, guard, result, ms);
      }),
    );
  // Built-in checks go first: an experiment of theirs alters the folder that commands and judges read.
  const builtIn = due.filter((guard) => guard.method === 'algorithmic' && runner(guard) !== 'command');
  const others = due.filter((guard) => !builtIn.includes(guard));
  const outcomes = await checkAll(builtIn);
  const checkOthers = (place?: Place) => checkAll(others, place);
  const needsPlace = others.some((guard) => runner(guard) === 'command');
  outcomes.push(...(await (needsPlace ? evaluation.withPlace(checkOthers) : checkOthers())));
  for (const outcome of outcomes) {
    if (outcome.status === 'rejected') throw outcome.reason;
  }
  for (const { guard, result, ms } of toCompare) {
    const before = await evaluation.withoutChange?.(guard);
    const compare = mayBeOld(result) ? onlyNewFindings : besideOldFailure;
    const fresh = before ? compare(result, before, context.change?.files) : result;
    await recordGuard(evaluation, results, guard, fresh, ms);
  }
}

async function recordAnswer(
  evaluation: Evaluation,
  results: Results,
  due: Guard[],
  answer: Answer,
): Promise<void> {
  const { request, review, approved } = answer;
  for (const guard of due.filter(({ id }) => request.guards.includes(id))) {
    const given = { approved, note: review.note, signals: signalsFor(guard, review.signals) };
    await recordGuard(evaluation, results, guard, answerOf(guard, given));
  }
}

/** Whether the Gate could not decide before this person had answered one of its Guards. */
function waitedFor({ request }: Answer, gate: Gate): boolean {
  return (
    !request.gates.includes(gate.id) &&
    gate.guards.some((guard) => request.guards.includes(referenceId(guard)))
  );
}

/** Runs a Gate's further Guards. Unless there are some and all pass, a person decides. */
async function validate(
  evaluation: Evaluation,
  results: Results,
  objection: Objection,
): Promise<Objection[]> {
  const further = objection.from === 'gate' ? (evaluation.active.further[objection.gate.id] ?? []) : [];
  await runGuards({ ...evaluation, excusesOldGuards: false }, results, further);
  const doubting = further.map(({ id }) => id).filter((id) => results.get(id)?.status !== 'passed');
  if (further.length > 0 && doubting.length === 0) return [];
  const why =
    further.length === 0
      ? 'No further Guard is bound to it under `additional_validation`.'
      : `${doubting.join(', ')} did not pass.`;
  const findings = [objection.findings, findingsText(doubting, results)].filter(Boolean).join('\n');
  return [{ ...objection, action: 'human_review_required', reason: `${objection.reason} ${why}`, findings }];
}

/**
 * Runs a stage's Guards, decides its Gates, and returns the objections. With a person's answer, the Guards keep
 * their earlier results, and only the Gates that waited for the answer decide again.
 */
export async function evaluateStage(
  evaluation: Evaluation,
): Promise<{ objections: Objection[]; results: GuardResults }> {
  const { active, answer } = evaluation;
  const { stage } = evaluation.context;
  const results: Results = new Map(evaluation.earlier);
  const due = active.guards.filter(({ stages }) => stages.includes(stage));
  const failed = ({ id }: Guard) => results.get(id)?.status === 'failed';
  const notFailed = due.filter((guard) => !failed(guard));
  if (answer) await recordAnswer(evaluation, results, due, answer);
  else await runGuards(evaluation, results, due);

  const fromGuards = guardObjections(due, active.gates, results);
  const unanswered = fromGuards.flatMap((objection) =>
    objection.from === 'unanswered' ? [objection.guard] : [],
  );
  const objections: Objection[] = [];
  for (const gate of gatesDue(stage, active, notFailed.filter(failed))) {
    if (answer && !waitedFor(answer, gate)) continue;
    const decision = decideGate(gate, active.guards, results);
    await evaluation.record({ type: 'gate', stage, when: gate.when, ...decision, gate: gate.id });
    const awaitsAnswer = decision.holds === null && decision.skipped.some((id) => unanswered.includes(id));
    if (decision.action !== 'proceed' && !awaitsAnswer) objections.push(gateObjection(decision, results));
  }
  objections.push(...fromGuards.filter(({ from }) => !(answer?.approved && from === 'skipped')));

  if (mostSevere(objections) !== 'additional_validation') return { objections, results };
  const remaining: Objection[] = [];
  for (const objection of objections) remaining.push(...(await validate(evaluation, results, objection)));
  return { objections: remaining, results };
}
