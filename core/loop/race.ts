import type { End } from '../track/events';
import { newRunId } from '../track/recorder';
import type { RunHost } from './host';
import { readInputs, type RunRequest } from './inputs';
import { lostTo, reviewRun, startRun } from './start';
import { ending, Halt } from './steps';

/** Which ending speaks for a race: a win, then a wait, then anything that is not a broken environment. */
const rank = ({ outcome, cause }: End) =>
  outcome === 'resolved' ? 0 : outcome === 'waiting' ? 1 : cause === 'environment' ? 3 : 2;

/**
 * Starts a run for each Cog, side by side. The first whose change passes the Gates hands it over, and the others
 * are cancelled. Gives the endings, the one that speaks for the race first.
 */
export async function startRace(
  request: RunRequest,
  hostFor: (racer: { run: string; cog: string }) => RunHost,
  editorModel?: RunHost['editorModel'],
): Promise<End[]> {
  const racers = readInputs(request, { editorModel }).settings.cogs.map(({ id: cog }) => {
    const run = newRunId();
    return { run, cog, host: hostFor({ run, cog }), stop: new AbortController() };
  });
  const runs = racers.map(({ run }) => run);
  let winner: string | undefined;
  const beforeHandOver = (run: string) => {
    winner ??= run;
    const halt = new Halt(ending('cancelled', lostTo(winner)));
    if (winner !== run) throw halt;
    for (const other of racers) if (other.run !== run) other.stop.abort(halt);
  };

  const settled = await Promise.allSettled(
    racers.map(async ({ run, cog, host, stop }) => {
      const signal = AbortSignal.any([host.signal, stop.signal]);
      return {
        host,
        end: await startRun({ ...request, race: { runs, cog } }, { ...host, signal, beforeHandOver }, run),
      };
    }),
  );
  const ends: End[] = [];
  for (const outcome of settled) {
    if (outcome.status === 'rejected') throw outcome.reason;
    const { host, end } = outcome.value;
    const overtaken = end.resumable && winner !== undefined && end.run !== winner;
    ends.push(
      overtaken
        ? await reviewRun(request.root, end.run, { decision: 'stop', note: lostTo(winner) }, host)
        : end,
    );
  }
  return ends.sort((a, b) => rank(a) - rank(b));
}
