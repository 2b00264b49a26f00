import pLimit from 'p-limit';
import type { RunRequest } from '../core/loop/inputs';
import { startRace } from '../core/loop/race';
import type { RunEvent } from '../core/track/events';
import { applyEvent, emptyView, type RunView } from '../core/track/view';
import { askPermission } from './ask';
import { exitCodeOf } from './drive';
import { colour, print, printJson } from './output';
import { inline, runHeading } from './progress/lines';
import { closingLines, createTranscript } from './progress/transcript';
import { stopOnSignal } from './stop';

/** Prints a racer's events as they come, each line under its Cog's name. Its ending is left for last. */
function followRacer(view: RunView, cog: string): (event: RunEvent) => void {
  const linesFor = createTranscript(view);
  return (event) => {
    applyEvent(view, event);
    const lines = event.type === 'end' ? [] : linesFor(event).filter(Boolean);
    for (const line of lines) print(`${colour.dim(`[${inline(cog)}]`)} ${line}`);
  };
}

/** Hosts a race in the terminal. The ending that speaks for it is printed last, and sets the exit code. */
export async function raceInTerminal(request: RunRequest, json = false): Promise<void> {
  const stop = stopOnSignal();
  const views = new Map<string, RunView>();
  const oneAtATime = pLimit(1);
  const interactive = !json && process.stdin.isTTY && process.stdout.isTTY;
  const ends = await startRace(request, ({ run, cog }) => {
    const view = emptyView();
    views.set(run, view);
    return {
      origin: 'cli',
      signal: stop.signal,
      onEvent: json
        ? (event) => event.type !== 'end' && printJson({ run, ...event })
        : followRacer(view, cog),
      permit: interactive ? (asked) => oneAtATime(() => askPermission(asked, stop)) : undefined,
    };
  });
  for (const end of ends.toReversed()) {
    const view = views.get(end.run);
    if (json) printJson(end);
    else if (view)
      print(
        [
          '',
          `[${inline(view.start?.cogs[0]?.id ?? '')}] ${runHeading(view)}`,
          ...closingLines(request.root, view).filter(Boolean),
        ].join('\n'),
      );
    process.exitCode = exitCodeOf(end);
  }
}
