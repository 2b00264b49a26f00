// A person's answer to a judged change. An approval holds for that exact change, and for what they were asked.
import { Fault, Refusal } from '../faults';
import { decideGate, gateObjection, guardObjections, type GuardResults } from '../gates/verdict';
import { answerOf, signalsFor } from '../guards/human';
import { referenceId } from '../spec/reference';
import type { End, EventOf, Request } from '../track/events';
import { readKept } from '../track/kept';
import { listRuns, readEvents, type RunSummary } from '../track/runs';
import { guardResults } from '../track/standing';
import { viewOf } from '../track/view';
import { effectOf, holdOf } from './holds';
import type { GateHost } from './host';
import { withRecord, type GateRecord } from './record';
import type { Rules } from './rules';
import { bySeverity, outcomeOf, type GateVerdict, type Hold } from '../track/judged';

type Approval = Pick<EventOf<'review'>, 'by' | 'role' | 'note' | 'signals'>;

const OUTCOMES = {
  passed: 'resolved',
  waiting: 'waiting',
  failed: 'unresolved',
  stopped: 'stopped',
} as const;

function reasonFor({ outcome, holds, approved_by, size, tests }: GateVerdict): string {
  if (size.files === 0 && outcome === 'passed') return 'There is no change to judge.';
  if (outcome !== 'passed') return holds.map(({ reason }) => reason).join(' ');
  if (approved_by) return `Approved by ${approved_by}.`;
  return tests ? 'It breaks no test, and every Gate lets it through.' : 'Every Gate lets it through.';
}

export function close(record: GateRecord, verdict: GateVerdict, reason = reasonFor(verdict)) {
  const outcome = OUTCOMES[verdict.outcome];
  const resumable = outcome === 'waiting';
  return record.emit({
    type: 'end',
    run: record.run,
    outcome,
    reason,
    resumable,
    files: [],
    judged: verdict,
  });
}

const asksNoMore = (request: Request, than: Request) =>
  request.holds?.every((id) => than.holds?.includes(id));

/** The latest answer on this change, if it is an approval by someone who was asked all of this. */
export function earlierApproval(
  root: string,
  runs: RunSummary[],
  change: string,
  request: Request,
): Approval | undefined {
  const asked = runs
    .filter(({ subject, status }) => subject?.change === change && ['resolved', 'stopped'].includes(status))
    .map(({ run }) => readEvents(root, run))
    .flatMap((events) => {
      const review = events.findLast((event) => event.type === 'review');
      const wait = events.findLast((event) => event.type === 'wait');
      return review && wait && review.decision !== 'stop' ? [{ review, wait }] : [];
    });
  const [latest] = asked.sort((a, b) => Date.parse(b.review.at) - Date.parse(a.review.at));
  if (latest?.review.decision !== 'approve') return undefined;
  const { by, role, note, signals } = latest.review;
  return asksNoMore(request, latest.wait) ? { by, role, note, signals } : undefined;
}

/** Records an approval. It answers the Guards that ask a person, and a Gate may yet refuse what they report. */
export async function approve(
  record: GateRecord,
  { active }: Rules,
  { verdict, request, results }: { verdict: GateVerdict; request: Request; results: GuardResults },
  approval: Approval,
): Promise<GateVerdict> {
  const answered = new Map(results);
  const asking = active.guards.filter(({ id }) => request.guards.includes(id));
  const answers = asking.map((guard) => {
    const signals = signalsFor(guard, approval.signals);
    return { guard, result: answerOf(guard, { approved: true, note: approval.note, signals }) };
  });
  await record.emit({
    type: 'review',
    decision: 'approve',
    ...approval,
    role: approval.role ?? request.reviewers[0],
  });
  for (const { guard, result } of answers) {
    const { id, required } = guard;
    answered.set(id, result);
    await record.emit({ type: 'guard', stage: 'post_run', guard: id, required, ms: 0, ...result });
  }
  const objections = guardObjections(asking, active.gates, answered);
  for (const gate of active.gates.filter(({ id }) => verdict.gates.includes(id))) {
    if (!gate.guards.some((guard) => request.guards.includes(referenceId(guard)))) continue;
    const decision = decideGate(gate, active.guards, answered);
    await record.emit({ type: 'gate', stage: gate.stage, when: gate.when, ...decision, gate: gate.id });
    if (decision.action !== 'proceed') objections.push(gateObjection(decision, answered));
  }
  const place = verdict.holds[0]?.findings[0];
  const refusals: Hold[] = objections
    .filter((objection) => effectOf(objection) !== 'person')
    .map((objection) => holdOf(objection, place ? [{ ...place, message: objection.reason }] : []));
  const holds = bySeverity([...verdict.holds, ...refusals]);
  return { ...verdict, holds, outcome: outcomeOf(holds, true), approved_by: approval.by };
}

/** Claims a judgement that has not ended, and goes on with its record. */
function reopen<T>(
  options: { root: string; run: string; host: GateHost; ownWords?: boolean },
  work: (record: GateRecord, rules: Rules) => Promise<T>,
) {
  const { root, run } = options;
  const rules = readKept<Rules>(root, run, 'rules');
  const refuse = (reason?: string) =>
    new Fault(`Run ${run} has ended, and waits for no answer. ${reason ?? ''}`);
  if (!rules) throw refuse(viewOf(readEvents(root, run)).end?.reason);
  return withRecord({ ...options, rules }, (record) => {
    const { end } = viewOf(readEvents(root, run));
    if (end?.resumable === false) throw refuse(end.reason);
    return work(record, rules);
  });
}

/** Ends a judgement that waits or was interrupted, with no answer. */
async function withdraw(root: string, run: string, reason: string, host: GateHost) {
  return reopen({ root, run, host, ownWords: true }, (record) =>
    record.emit({ type: 'end', run, outcome: 'cancelled', reason, resumable: false, files: [] }),
  );
}

/** Likewise, and without a word. One that has ended, or is being answered, is left. */
export async function withdrawIfOpen(root: string, run: string, reason: string): Promise<void> {
  await withdraw(root, run, reason, { origin: 'cli', signal: new AbortController().signal }).catch(
    (error: unknown) => {
      if (!(error instanceof Fault || error instanceof Refusal)) throw error;
    },
  );
}

/** The run that an answer is for: this one, or a later one that asks the same about the same change. */
function stillAsking(root: string, run: string): string {
  const events = readEvents(root, run);
  const { status, subject } = viewOf(events);
  const asked = events.findLast((event) => event.type === 'wait');
  if (status !== 'cancelled' || !asked) return run;
  const later = listRuns(root).find(
    (other) => other.status === 'waiting' && other.subject?.change === subject?.change,
  );
  const wait = later && viewOf(readEvents(root, later.run)).wait;
  return wait && asksNoMore(wait, asked) ? later.run : run;
}

/** Answers a judgement that waits. Nothing in the project is touched, whatever the answer. */
export async function answerGate(
  root: string,
  named: string,
  { decision, ...answer }: Approval & { decision?: EventOf<'review'>['decision'] },
  host: GateHost,
): Promise<End> {
  const run = stillAsking(root, named);
  if (decision === 'stop') return withdraw(root, run, `${answer.by} ended it without an answer.`, host);
  return reopen({ root, run, host }, async (record, rules) => {
    const view = viewOf(readEvents(root, run));
    const [request, verdict] = [view.wait, view.end?.judged];
    if (!request || !verdict)
      throw new Fault(`Run ${run} was interrupted. Judge the change again with \`gatehouse gate\`.`);
    if (decision === 'approve') {
      const results = guardResults(view);
      return close(record, await approve(record, rules, { verdict, request, results }, answer));
    }
    if (decision !== 'decline') {
      throw new Fault(
        `Run ${run} judged a change that no Cog made. Answer with approve or decline, or edit the change and judge it again.`,
      );
    }
    await record.emit({ type: 'review', decision, ...answer });
    return close(record, { ...verdict, outcome: 'stopped' }, `The change was declined by ${answer.by}.`);
  });
}
