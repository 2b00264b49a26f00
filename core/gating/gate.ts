// Judges a change that no run made, and records that like a run. The project is left as it is.
import { createHash } from 'node:crypto';
import { changeOf, diffOf, listOf, type Change } from '../change/change';
import { Fault, messageOf } from '../faults';
import { summarise, type Objection } from '../gates/verdict';
import { withoutKeys } from '../cogs/keys';
import { identity } from '../git/repository';
import { findingText } from '../guards/result';
import { withCredentialsHidden } from '../secrets/stored';
import { RECORD_FORMAT, type Request } from '../track/events';
import { expireRuns } from '../track/expire';
import { newRunId } from '../track/recorder';
import { listRuns, type RunSummary } from '../track/runs';
import type { Span, ChangedFile } from '../workspace/types';
import { approve, close, earlierApproval, withdrawIfOpen } from './answer';
import type { Examination, GateRequest } from './examine';
import type { GateHost } from './host';
import { unrecorded, withRecord } from './record';
import { rulesBefore, withFurtherTests, type Rules } from './rules';
import type { Tested } from './try-tests';
import type { GateVerdict } from '../track/judged';
import { gatesOf, weigh } from './weigh';

export interface Gated {
  run: string;
  files: ChangedFile[];
  /** Without secrets. */
  verdict: GateVerdict;
  rules: Rules;
  tested: Tested;
}

const FINDINGS_TOLD = 30;
const MOST_LOCATED = 1000;

/** The same for the same change, whether it is in the tree, the index or a commit. */
function fingerprintOf({ files }: Change): string {
  const effects = files.map(({ fromTop, before, after }) =>
    JSON.stringify([fromTop, before?.hash, after?.hash, after?.type, after && after.mode & 0o100]),
  );
  return createHash('sha256').update(effects.sort().join('\n')).digest('hex');
}

interface Judged extends Examination {
  fingerprint: string;
  /** The project's runs, read once, when the Gates have decided. A project may have thousands. */
  runs: () => RunSummary[];
}

async function begin({ root, subject, fingerprint, rules, host, record, tests }: Judged): Promise<void> {
  const { settings, active } = rules;
  await record.recorder?.keep('rules', {
    ...rules,
    settings: await withCredentialsHidden(settings, record.redactor.hideCredentials),
  });
  await record.emit({
    type: 'start',
    format: RECORD_FORMAT,
    run: record.run,
    root,
    prefix: subject.source.prefix,
    subject: { kind: subject.kind, change: fingerprint },
    goal: subject.title,
    origin: host.origin,
    test: (tests && settings.test) || '',
    cogs: [],
    gates: gatesOf(rules).map(({ id, stage }) => ({ id, stage })),
    op: active.op?.id,
    track: active.track.id,
    frames: [],
    user: subject.user ?? (await identity(root)),
  });
}

async function spanOf({ subject, record: { run } }: Examination): Promise<Span> {
  const workspace = await (await import('../workspace/workspace')).openWorkspace(subject.top);
  const { id } = await workspace.snapshot({ origin: 'run', run });
  return (await subject.checkpoints(workspace, id, run)).span;
}

async function requestOf(
  given: Examination,
  { holds }: GateVerdict,
  { objections, span }: { objections: Objection[]; span?: Span },
): Promise<Request> {
  const { change, record } = given;
  const located = holds.flatMap(({ by, findings }) => findings.map((finding) => ({ ...finding, guard: by })));
  const diff = span && (await record.attach('diff', diffOf(change)));
  return {
    ...summarise(objections),
    stage: 'post_run',
    action: holds.some(({ action }) => action === 'expert_review_required')
      ? 'expert_review_required'
      : 'human_review_required',
    reasons: holds.map(({ reason }) => reason),
    holds: holds.map(({ kind, by }) => `${kind} ${by}`),
    guards: objections.flatMap((objection) => (objection.from === 'unanswered' ? objection.guard : [])),
    findings: located.slice(0, FINDINGS_TOLD).map(findingText).join('\n'),
    located: located.slice(0, MOST_LOCATED),
    held: span && { ...span, files: listOf(change), diff },
  };
}

async function alert({ root, rules: { settings }, record }: Examination, objections: Objection[]) {
  const escalated = objections.filter(({ action }) => action === 'stop_and_escalate');
  if (escalated.length === 0) return;
  const { gates, reviewers, reasons, findings } = summarise(escalated);
  const event = await record.emit({
    type: 'alert',
    gates,
    reviewers,
    reason: [...reasons, findings].join('\n'),
  });
  if (settings.notify === undefined) return;
  const shell = { cwd: root, env: withoutKeys(process.env, settings.cogs) };
  const { notify } = await import('../gates/notify');
  const problem = await notify(settings.notify, { ...event, run: record.run, root }, shell);
  if (problem) await record.warn(`The reviewers were not told: ${problem}.`);
}

async function judge(given: Judged) {
  const { root, fingerprint, rules, record, approvedBy, checkpoints } = given;
  const { verdict, examined } = await weigh(given);
  const { results } = examined;
  const tested = examined.tried?.whole ?? {};
  await alert(given, examined.objections);
  if (verdict.outcome !== 'waiting') return { verdict, tested };

  const span = examined.span ?? (checkpoints ? await spanOf(given) : undefined);
  const request = await requestOf(given, verdict, { ...examined, span });
  const approval = approvedBy
    ? { by: approvedBy }
    : earlierApproval(root, given.runs(), fingerprint, request);
  // An approval that was only passed in is not remembered: whoever vouches for it may take it back.
  if (!approval) await record.emit({ type: 'wait', ...request });
  return {
    verdict: approval ? await approve(record, rules, { verdict, request, results }, approval) : verdict,
    tested,
  };
}

/** An earlier question about the same work is out of date. A turn's stays open until it is answered. */
async function withdrawEarlier({ root, subject, fingerprint, runs, record }: Judged) {
  if (subject.kind === 'turn') return;
  for (const { run, status, goal, subject: earlier } of runs()) {
    if (!earlier || earlier.kind === 'turn' || (status !== 'waiting' && status !== 'interrupted')) continue;
    if (earlier.change !== fingerprint && goal !== subject.title) continue;
    await withdrawIfOpen(root, run, `The work was judged again, in run ${record.run}.`);
  }
}

/** Rejects, with the record ended, if the environment is broken or the host's signal aborts. */
export async function gateChange(request: GateRequest, host: GateHost): Promise<Gated> {
  const { root, subject, run = newRunId() } = request;
  const change = await changeOf(subject.source);
  const rules = request.rules ?? (await rulesBefore(root, subject, change, request.tests));
  return withRecord({ root, run, rules, host }, async (record) => {
    let listed: RunSummary[] | undefined;
    const runs = () => (listed ??= listRuns(root));
    const given = { ...request, change, fingerprint: fingerprintOf(change), runs, rules, host, record };
    await begin(given);
    try {
      const { verdict, tested } = await judge(given);
      await withdrawEarlier(given);
      await expireRuns(root, Date.now(), listed);
      const { judged } = await close(record, verdict);
      return { run, files: listOf(change), verdict: judged, rules, tested };
    } catch (error) {
      const ending = host.signal.aborted
        ? ({ outcome: 'cancelled', reason: 'It was stopped before a verdict.' } as const)
        : ({ outcome: 'unresolved', reason: messageOf(error), cause: 'environment' } as const);
      const { reason } = await record.emit({ type: 'end', run, resumable: false, files: [], ...ending });
      throw new Fault(reason);
    }
  });
}

/** The verdict alone: nothing is recorded, and nobody is asked or alerted. `test` is a run's, as its record shows it. */
export async function judgeUnrecorded(
  request: GateRequest & { test?: string; isDetected?: boolean },
  host: GateHost,
) {
  const { root, subject } = request;
  const change = await changeOf(subject.source);
  let rules = request.rules ?? (await rulesBefore(root, subject, change, !request.test));
  const record = unrecorded({ root, rules, host });
  if (request.test && request.test !== (await record.shown(rules.settings.test)))
    rules.settings.test = request.test;
  if (request.isDetected && request.tests)
    rules = await withFurtherTests(rules, change, { top: subject.top, prefix: subject.source.prefix });
  const { verdict, examined } = await weigh({ ...request, change, rules, host, record });
  return { verdict: await record.shown(verdict), tested: examined.tried?.whole ?? {}, record };
}
