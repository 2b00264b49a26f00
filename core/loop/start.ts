import { keysOf } from '../cogs/keys';
import { Fault } from '../faults';
import { identity } from '../git/repository';
import { createRedactors } from '../secrets/redact';
import { RECORD_FORMAT, type EventOf } from '../track/events';
import { expireRuns } from '../track/expire';
import { readKept } from '../track/kept';
import { newRunId, openRecorder } from '../track/recorder';
import { listRuns, readEvents } from '../track/runs';
import { openWorkspace } from '../workspace/workspace';
import { drive } from './drive';
import type { RunHost } from './host';
import { readInputs, withoutCredentials, type RunInputs, type RunRequest } from './inputs';
import type { Marks } from './marks';
import { advance, noProgress } from './progress';
import { reopen } from './reopen';
import { checkCogs, checkReview, type Review } from './review';
import { Run, type RunParts } from './run';

type End = EventOf<'end'>;

/** Takes the workspace and opens the record, for as long as the work lasts. */
async function withRun(
  id: string,
  inputs: RunInputs,
  host: RunHost,
  work: (parts: RunParts) => Promise<End>,
): Promise<End> {
  const { root, settings, active } = inputs;
  const workspace = await openWorkspace(root, { quotaMb: settings.limits.store_mb });
  const release = await workspace.claim(id);
  try {
    const redactors = createRedactors({
      values: await keysOf(settings.cogs, host),
      names: active.track.redact,
      root,
    });
    const recorder = await openRecorder({ root, run: id, track: active.track, redact: redactors.redact });
    return await work({ id, inputs, host, workspace, recorder, ...redactors }).finally(() =>
      recorder.close(),
    );
  } finally {
    await release();
  }
}

async function startingMarks({ id, workspace }: RunParts): Promise<Marks> {
  const { id: start } = await workspace.snapshot({ origin: 'run', run: id, label: `Before run ${id}` });
  return { start, step: start };
}

async function warnOfInterruption(run: Run): Promise<void> {
  const previous = listRuns(run.inputs.root).find((summary) => summary.run !== run.id);
  if (previous?.status !== 'interrupted') return;
  const advice = `This run starts from the tree as it is; \`gatehouse review ${previous.run} stop\` rolls that one back.`;
  await run.notice(
    'warning',
    `Run ${previous.run} was interrupted, and may have left an attempt in the tree. ${advice}`,
  );
}

export async function startRun(request: RunRequest, host: RunHost): Promise<End> {
  const id = newRunId();
  return withRun(id, readInputs(request, host), host, async (parts) => {
    const inputs = await withoutCredentials(parts.inputs, parts.hideCredentials);
    const { root, goal, test, settings, active } = inputs;
    const [marks, user] = await Promise.all([startingMarks(parts), identity(root)]);
    await parts.workspace.hold(id, true);
    await parts.recorder.keep('inputs', inputs);
    const run = new Run({ ...parts, inputs }, noProgress(), marks);
    await run.emit({
      type: 'start',
      format: RECORD_FORMAT,
      run: id,
      root,
      goal,
      origin: host.origin,
      test,
      cogs: settings.cogs.map(({ id, api, acp, model }) => ({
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
    await run.tree.mark(marks);
    if (goal !== request.goal)
      await run.notice('warning', 'The goal holds a secret. It is left out, and no Cog will see it.');
    await expireRuns(root);
    await warnOfInterruption(run);
    return drive(run, () => ({ to: 'stage', stage: 'preflight' }));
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
  const ended = new Fault(
    `Run ${id} has ended, and cannot go on. \`gatehouse report ${id}\` tells how it went.`,
  );
  const kept = readKept<RunInputs>(root, id, 'inputs');
  if (!kept) throw ended;
  return withRun(id, { ...kept, root }, host, async (parts) => {
    // Read only now that the workspace is claimed, so that two reviewers cannot both answer.
    const progress = readEvents(root, id).reduce(advance, noProgress());
    if (progress.end?.resumable === false) throw ended;
    if (review) checkReview(review, progress, parts);
    await checkCogs(review, progress, parts);
    const note = review?.note && (await parts.hideCredentials(review.note));
    const run = new Run(parts, progress, progress.marks ?? (await startingMarks(parts)));
    return drive(run, await reopen(run, review && { ...review, note }));
  });
}
