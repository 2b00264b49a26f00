// Hands over work that a run did not. The Gates judge it first, and what they stop is never taken.
import { checkBranch, commitOnBranch } from '../change/branch';
import { changeBetween, fromRoot, listOf } from '../change/change';
import { withoutAttempts } from '../copy/in-place';
import { Fault, Refusal } from '../faults';
import { identity } from '../git/repository';
import { topAbove } from '../git/top';
import { findingText } from '../guards/result';
import { commitMessage } from '../report/commit-message';
import { listText } from '../text';
import type { Delivery, RunEvent } from '../track/events';
import { readKept } from '../track/kept';
import { readRun } from '../track/runs';
import { confidenceIn } from '../track/standing';
import type { AttemptView, RunView } from '../track/view';
import { Conflict } from '../workspace/conflict';
import type { Span, Workspace, ChangedFile } from '../workspace/types';
import { openWorkspace } from '../workspace/workspace';
import { judgeUnrecorded } from './gate';
import { warningsTo, type GateHost } from './host';
import { withRecord, type GateRecord } from './record';
import type { Rules } from './rules';
import { subjectBetween } from './subject';
import type { GateVerdict } from '../track/judged';

export interface TakeRequest {
  root: string;
  run: string;
  /** That attempt, with the steps that it built on. By default the best that the run reached. */
  attempt?: number;
  branch?: string;
  tests: boolean;
}

export interface Taken extends Delivery {
  run: string;
  attempt?: number;
  files: ChangedFile[];
  verdict: GateVerdict;
  warnings: string[];
}

interface Work {
  view: RunView;
  span: Span;
  last?: AttemptView;
}

const withPatch = ({ attempts }: RunView) => attempts.filter(({ patch }) => patch?.files.length);

function otherAttempts(view: RunView): string {
  const numbers = withPatch(view).map(({ attempt }) => String(attempt));
  return numbers.length > 0
    ? `Attempts with a change: ${listText(numbers, 20)}.`
    : 'No attempt changed anything.';
}

function attemptOf(view: RunView, events: RunEvent[], number: number): Work {
  const last = withPatch(view).find(({ attempt }) => attempt === number);
  if (!last?.patch)
    throw new Fault(`Run ${view.run} has no change from attempt ${number}. ${otherAttempts(view)}`);
  // A run that waited may have moved to a later start since.
  const marks = events.slice(0, events.indexOf(last.patch)).findLast((event) => event.type === 'tree');
  return { view, last, span: { from: marks?.start ?? last.patch.before, to: last.patch.after } };
}

function bestOf(view: RunView): Work {
  const { tree, wait, status } = view;
  const isFinal = status === 'resolved' || wait?.held !== undefined;
  const to = isFinal ? (tree?.candidate ?? tree?.step) : tree?.step;
  if (!tree || !to || to === tree.start)
    throw new Refusal(
      `Run ${view.run} kept none of its work. ${otherAttempts(view)} Name one with --attempt.`,
    );
  const last = isFinal
    ? withPatch(view).at(-1)
    : view.attempts.findLast(({ iteration }) => iteration?.kept && iteration.state !== 'resolved');
  return { view, last, span: { from: tree.start, to } };
}

function workOf({ root, run, attempt }: TakeRequest): Work {
  const { view, events } = readRun(root, run);
  if (view.start?.subject) throw new Fault(`Run ${run} only judged a change, and made none to take.`);
  if (view.status === 'running') throw new Refusal(`Run ${run} is still going on. Wait for it, or stop it.`);
  const work = attempt === undefined ? bestOf(view) : attemptOf(view, events, attempt);
  const stop = work.last?.entries.find((entry) => entry.type === 'gate' && entry.action.startsWith('stop'));
  if (stop?.type === 'gate')
    throw new Refusal(`Gate ${stop.gate} stopped attempt ${work.last?.attempt}, so it cannot be taken.`);
  return work;
}

const HAS_IT = 'Your project has that change already.';

function inTheWay({ start }: RunView, { paths, unsaved }: Conflict): Refusal {
  const shown = (all: string[]) => all.map((path) => fromRoot(start?.prefix ?? '', path));
  const { message } = new Conflict(shown(paths), shown(unsaved));
  return new Refusal(`${message} It can be taken onto a new branch instead.`);
}

/** Says before the tests what handing over would say after them. */
async function checkFit(workspace: Workspace, { view, span }: Work, host: GateHost): Promise<void> {
  const labels = { origin: 'run', run: view.run } as const;
  const options = { inPlace: false, signal: host.signal, warn: warningsTo(host) };
  const present = await withoutAttempts(workspace, options, () => workspace.snapshot(labels));
  const { id, conflicts } = await workspace.merge(span, present.id, { ...labels, lines: true });
  if (conflicts.length > 0) throw inTheWay(view, new Conflict(conflicts));
  if ((await workspace.changes(present.id, id)).length === 0) throw new Refusal(HAS_IT);
}

async function deliver(
  workspace: Workspace,
  work: Work,
  request: TakeRequest,
  record: GateRecord,
  host: GateHost,
) {
  const { view, span, last } = work;
  const { run, branch: name, attempt } = request;
  if (name !== undefined) {
    const message = await record.shown(commitMessage(view, last));
    return { branch: await commitOnBranch(workspace, span, { name, message, warn: record.warn }) };
  }
  const label = attempt === undefined ? `run ${run}` : `attempt ${attempt} of run ${run}`;
  const options = { inPlace: false, signal: host.signal, warn: record.warn };
  const carry = () => workspace.carry(span, { lines: true, run, undoes: { kind: 'run', label } });
  const { undo } = await withoutAttempts(workspace, options, carry).catch((error: unknown) => {
    throw error instanceof Conflict ? inTheWay(view, error) : error;
  });
  if (!undo) throw new Refusal(HAS_IT);
  return { undo };
}

async function take(request: TakeRequest, host: GateHost, waiting?: GateRecord): Promise<Taken> {
  const { root, run, tests } = request;
  const work = workOf(request);
  const { view, span, last } = work;
  const { top, prefix } = topAbove(root, view.start?.prefix);
  const workspace = await openWorkspace(top);
  const kept = new Set((await workspace.list()).map(({ id }) => id));
  if (!kept.has(span.from) || !kept.has(span.to))
    throw new Refusal(
      `The checkpoints of run ${run} have been pruned. \`gatehouse report ${run} --diffs\` has its diffs.`,
    );

  if (request.branch === undefined) await checkFit(workspace, work, host);

  const warnings: string[] = [];
  const onEvent = (event: RunEvent) => {
    if (event.type === 'notice') warnings.push(event.message);
    else host.onEvent?.(event);
  };
  const subject = await subjectBetween(workspace, span, { kind: 'tree', title: `Run ${run}`, prefix });
  const claims = last?.patch && {
    summary: last.patch.summary,
    confidence: last.patch.confidence ?? confidenceIn(view),
  };
  const { goal, test, test_detected: isDetected } = view.start ?? {};
  const asked = { root, subject, tests, claims, goal, test, isDetected };
  const { verdict, record } = await judgeUnrecorded(asked, { ...host, onEvent });
  const stop = verdict.holds.find(({ effect }) => effect === 'stop');
  if (stop) {
    const findings = stop.findings.slice(0, 10).map(findingText);
    throw new Refusal([`Gate ${stop.by} stops this change, so it cannot be taken.`, ...findings].join('\n'));
  }
  const delivery = await deliver(workspace, work, request, record, host);
  const files = listOf(await changeBetween(workspace, span, prefix));
  if (waiting) {
    const hadPassed = view.wait?.stage === 'hand_over';
    const reason = `${await identity(root)} took the change${hadPassed ? '' : ', and left the question unanswered'}.`;
    const ending = { outcome: hadPassed ? 'resolved' : 'unresolved', reason, resumable: false } as const;
    await waiting.emit({ type: 'resume' });
    await waiting.emit({ type: 'end', run, ...ending, files, diff: view.wait?.held?.diff, ...delivery });
    await workspace.hold(run, false);
  }
  return { run, attempt: last?.attempt, files, verdict, warnings, ...delivery };
}

/** Throws a Refusal, with nothing changed, if there is nothing that may be taken. Taking a held change ends its run. */
export async function takeWork(request: TakeRequest, host: GateHost): Promise<Taken> {
  const { root, run, branch } = request;
  if (branch !== undefined) await checkBranch(root, branch);
  const { view, span } = workOf(request);
  const rules = view.wait?.held?.to === span.to ? readKept<Rules>(root, run, 'inputs') : undefined;
  if (!rules) return take(request, host);
  return withRecord({ root, run, rules, host: { ...host, onEvent: undefined } }, (record) =>
    take(request, host, record),
  );
}
