import type { RunHost } from '../core/loop/host';
import { reviewRun } from '../core/loop/start';
import { Fault, Refusal } from '../core/faults';
import type { End, RunEvent, Wait } from '../core/track/events';
import { followRuns } from '../core/track/follow';
import { askPermission, askReview, canAsk } from './ask';
import { followOn, hasMovedOn } from './elsewhere';
import { EXIT } from './exit';
import { print, printError } from './output';
import { showProgress } from './progress/show';
import { stopOnSignal } from './stop';

export function exitCodeOf({ outcome, cause }: End): number {
  if (cause === 'environment') return EXIT.fault;
  return outcome === 'resolved' ? EXIT.yes : outcome === 'waiting' ? EXIT.waiting : EXIT.no;
}

/** The run's next ending, by an answer given here or elsewhere; the same one if it is left waiting. */
async function answerOrFollow(root: string, end: End, wait: Wait, host: RunHost) {
  const moved = new AbortController();
  const unfollow = followRuns(root, (run) => run === end.run && hasMovedOn(root, end) && moved.abort());
  const review =
    !hasMovedOn(root, end) && (await askReview(wait, AbortSignal.any([host.signal, moved.signal])));
  unfollow();
  try {
    if (review) return await reviewRun(root, end.run, { ...review, askedAt: wait.at }, host);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof Fault)) throw error;
    printError(error.message, false);
  }
  if (!hasMovedOn(root, end)) return end;
  print('It was answered elsewhere.');
  return followOn(root, end, host);
}

/** Hosts a run in the terminal: shows its events, asks a person where there is one, and sets the exit code. */
export async function driveInTerminal(
  { root, json = false, test, past }: { root: string; json?: boolean; test?: string; past?: RunEvent[] },
  begin: (host: RunHost) => Promise<End>,
): Promise<void> {
  const progress = showProgress({ json, past });
  const interactive = canAsk(json);
  const stop = stopOnSignal();

  let waiting: Wait | undefined;
  const host: RunHost = {
    origin: 'cli',
    test,
    signal: stop.signal,
    onEvent(event) {
      if (event.type === 'wait') waiting = event;
      progress.onEvent(event);
    },
    permit: interactive ? (request) => progress.pause(() => askPermission(request, stop)) : undefined,
  };

  let end = await begin(host);
  while (interactive && waiting && end.outcome === 'waiting' && !waiting.editing && !stop.signal.aborted) {
    const next = await answerOrFollow(root, end, waiting, host);
    if (next === end) break;
    if (!next) {
      progress.close();
      print(`Run ${end.run} has not ended. \`gatehouse runs\` shows where it stands.`);
      process.exitCode = EXIT.no;
      return;
    }
    end = next;
  }
  if (end.cause === 'environment' && json) printError(end.reason, false);
  process.exitCode = exitCodeOf(end);
}
