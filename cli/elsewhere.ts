// A run that waits in this terminal may be answered in the editor, or in another terminal.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunHost } from '../core/loop/host';
import type { End } from '../core/track/events';
import { readRun } from '../core/track/runs';

const POLL_MS = 250;

function since(root: string, end: End) {
  const { view, events } = readRun(root, end.run);
  const left = events.findIndex(({ type, at }) => type === 'end' && at === end.at);
  return { view, news: events.slice(left + 1) };
}

export function hasMovedOn(root: string, end: End): boolean {
  return since(root, end).news.length > 0;
}

/** Passes on what another process records, until the run ends or waits again. Nothing if it dies, or on Ctrl-C. */
export async function followOn(root: string, end: End, host: RunHost): Promise<End | undefined> {
  for (let shown = 0; !host.signal.aborted; await sleep(POLL_MS)) {
    const { view, news } = since(root, end);
    for (const event of news.slice(shown)) host.onEvent(event);
    shown = news.length;
    if (view.status !== 'running') return view.end;
  }
  return undefined;
}
