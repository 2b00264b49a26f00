import { checkBranch } from '../change/branch';
import { Fault } from '../faults';
import { answerGate } from '../gating/answer';
import { identity } from '../git/repository';
import { topAbove, topOf, type Top } from '../git/top';
import { listText } from '../text';
import { answerTurn } from '../undo/answer-turn';
import { hasWorkToTake } from '../report/ending';
import { createRedactor } from '../secrets/redact';
import { type End, RECORD_FORMAT } from '../track/events';
import { expireRuns } from '../track/expire';
import { readKept } from '../track/kept';
import { newRunId, openRecorder } from '../track/recorder';
import { listRuns, readEvents } from '../track/runs';
import { emptyView, viewOf } from '../track/view';
import { claim, endedBy } from '../workspace/claim';
import { openWorkspace } from '../workspace/workspace';
import { drive } from './drive';
import { leaveProject, migratedInputs } from './format-1';
import type { RunHost } from './host';
import { fromKept, readInputs, toKeep, withoutCredentials, type RunInputs, type RunRequest } from './inputs';
import { snapshot } from './marks';
import { reopen } from './reopen';
import { checkCogs, checkReview, type Review } from './review';
import { Run, type RunParts } from './run';
import type { Step } from './steps';

/** Claims the run and opens its record, for as long as the work lasts. */
async function withRun(
  { id, inputs, host, top, prefix }: Pick<RunParts, 'id' | 'inputs' | 'host'> & Top,
  work: (parts: RunParts) => Promise<End>,
): Promise<End> {
  const { root, settings, test, active } = inputs;
  const workspace = await openWorkspace(top, { quotaMb: settings.limits.store_mb });
  const release = await claim(root, id);
  try {
    const redactor = createRedactor(
      { root, run: id, settings: { ...settings, test }, host },
      active.track.redact,
    );
    const recorder = await openRecorder({ root, run: id, track: active.track, redact: redactor.redact });
    return await work({ id, inputs, host, workspace, prefix, recorder, redactor }).finally(() =>
      recorder.close(),
    );
  } finally {
    release();
  }
}

export async function startRun(request: RunRequest, host: RunHost, id = newRunId()): Promise<End> {
  const read = readInputs(request, host);
  if (request.branch !== undefined) await checkBranch(request.root, request.branch);
  const [top, user] = await Promise.all([topOf(request.root), identity(request.root)]);
  return withRun({ id, inputs: read, host, ...top }, async (parts) => {
    const inputs = await withoutCredentials(read, parts.redactor.hideCredentials);
    const { root, goal, test, settings, active, race } = inputs;
    await parts.workspace.hold(id, true);
    await parts.recorder.keep('inputs', await toKeep(inputs, parts.redactor.hideCredentials));
    const run = new Run({ ...parts, inputs }, emptyView());
    await run.emit({
      type: 'start',
      format: RECORD_FORMAT,
      run: id,
      root,
      prefix: top.prefix,
      race: race?.runs,
      goal: goal ?? (inputs.only && `Make ${listText(inputs.only)} pass`),
      origin: host.origin,
      test,
      test_detected: inputs.isDetected || undefined,
      cogs: settings.cogs
        .filter((cog) => !race || cog.id === race.cog)
        .map(({ id, api, acp, model }) => ({
          id,
          kind: api ?? (acp ? 'acp' : 'command'),
          model,
        })),
      gates: active.gates.map(({ id, stage }) => ({ id, stage })),
      op: active.op?.id,
      track: active.track.id,
      frames: settings.frames,
      limits: settings.limits,
      user,
    });
    if (goal !== request.goal)
      await run.notice('warning', 'The goal holds a secret. It is left out, and no Cog will see it.');
    await expireRuns(root);
    const begin = async (): Promise<Step> => {
      const start = await snapshot(run, `Start of run ${id}`);
      await run.emit({ type: 'tree', start, step: start });
      await run.emit({ type: 'activity', doing: 'copy' });
      await run.enter(start);
      return { to: 'stage', stage: 'preflight' };
    };
    return drive(run, begin).finally(() => run.leave());
  });
}

/** Goes on with a run that waits, that an outage ended or that was interrupted. */
export function resumeRun(root: string, id: string, host: RunHost): Promise<End> {
  return reviewRun(root, id, undefined, host);
}

export async function reviewRun(
  root: string,
  id: string,
  review: Review | undefined,
  host: RunHost,
): Promise<End> {
  const view = viewOf(readEvents(root, id));
  const { start, wait } = view;
  if (start?.subject) {
    if (review?.askedAt !== undefined && review.askedAt !== wait?.at)
      throw new Fault(`Run ${id} was answered elsewhere meanwhile.`);
    const { decision, note, role, signals } = review ?? {};
    const answer = start.subject.kind === 'turn' ? answerTurn : answerGate;
    return answer(root, id, { decision, note, role, signals, by: await identity(root) }, host);
  }
  const advice = hasWorkToTake(view)
    ? `\`gatehouse take ${id}\` hands over what it kept, and a new run goes on from there.`
    : `\`gatehouse report ${id}\` tells how it went.`;
  const ended = new Fault(`Run ${id} has ended, and cannot go on. ${advice}`);
  const kept = readKept<RunInputs>(root, id, 'inputs');
  if (!kept) throw ended;
  const stored = { ...(start?.format === 1 ? await migratedInputs({ ...kept, root }) : kept), root };
  // Stopping runs no command.
  const inputs = review?.decision === 'stop' ? stored : fromKept(stored, host);
  const interruptedBy = endedBy(root, id);
  const end = await withRun({ id, inputs, host, ...topAbove(root, start?.prefix) }, async (parts) => {
    // Read again now that the run is claimed, so that two reviewers cannot both answer.
    const past = readEvents(root, id);
    const state = viewOf(past);
    if (state.end?.resumable === false) throw ended;
    if (review) checkReview(review, state, parts);
    await checkCogs(review, state, parts);
    const note = review?.note && (await parts.redactor.hideCredentials(review.note));
    const run = new Run(parts, state);
    try {
      await leaveProject(run, past, interruptedBy);
      return await drive(run, await reopen(run, review && { ...review, note }));
    } finally {
      await run.leave();
    }
  });
  if (end.outcome === 'resolved') {
    const rivals = listRuns(root).filter(
      ({ run, status }) => status === 'waiting' && inputs.race?.runs.includes(run),
    );
    for (const { run } of rivals)
      await reviewRun(root, run, { decision: 'stop', note: lostTo(id) }, { ...host, onEvent: () => {} });
  }
  return end;
}

export const lostTo = (winner?: string) => `Run ${winner} won the race.`;
