import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Attachment, RunEvent } from './events';
import { readLog } from './log';
import { runPaths, runsBegunIn, runsFolder, unlessMissing, type RunPaths } from './paths';
import { readSummary, type RunSummary } from './summary';

const DAY_MS = 24 * 60 * 60 * 1000;
const DAYS = { day: 1, month: 30, year: 365 };

/** A Track's `retain_for`, such as `90_days` or `1_year`, in days. */
export function retainedDays(retainFor: string): number | undefined {
  const [, count, unit] = /^(\d+)_(day|month|year)s?$/.exec(retainFor.trim()) ?? [];
  return unit
    ? Math.min(Number(count) * DAYS[unit as keyof typeof DAYS], Number.MAX_SAFE_INTEGER)
    : undefined;
}

function hasExpired({ retain_days, updated }: RunSummary, now: number): boolean {
  return retain_days !== undefined && now > Date.parse(updated) + retain_days * DAY_MS;
}

/** A run that died before its first event was whole has no record, but may have left working state. */
function isAbandoned({ folder }: RunPaths, now: number): boolean {
  return now > (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) + DAY_MS;
}

/** The log goes last: while it is there, a removal that was cut short is taken up again. */
export function removeRun(root: string, run: string): void {
  const { folder, log } = runPaths(runsFolder(root), run);
  rmSync(folder, { recursive: true, force: true });
  rmSync(log, { force: true });
}

/**
 * Removes the finished runs that are older than their own Track allows. A run that can go on never expires.
 * `listed` are summaries that need not be read again.
 */
export async function expireRuns(root: string, now = Date.now(), listed: RunSummary[] = []): Promise<void> {
  const known = new Map(listed.map((summary) => [summary.run, summary]));
  const folder = runsFolder(root);
  for (const run of runsBegunIn(folder)) {
    const paths = runPaths(folder, run);
    // A run with no end never expires, so it need not be known whether its process lives.
    const summary = known.get(run) ?? readSummary(paths, run, () => true);
    if (summary?.resumable || summary?.status === 'unreadable') continue;
    if (summary ? hasExpired(summary, now) : isAbandoned(paths, now)) {
      removeRun(root, run);
    } else if (summary && existsSync(paths.kept)) {
      sweep(paths, readLog(paths.log).events);
    }
  }
}

function attachmentsOf(event: RunEvent): (Attachment | undefined)[] {
  if (event.type === 'reply') return [event.prompt, event.text];
  if (event.type === 'tests') return [event.output];
  if (event.type === 'wait') return [event.held?.diff];
  return 'diff' in event ? [event.diff] : [];
}

/**
 * Deletes the attachments that a finished record does not name, and then its working state. A sweep that is cut
 * short is redone, since the working state is still there.
 */
export function sweep(paths: RunPaths, events: RunEvent[]): void {
  const named = new Set(events.flatMap(attachmentsOf));
  for (const name of unlessMissing(() => readdirSync(paths.attachments)) ?? []) {
    if (!named.has(name)) rmSync(join(paths.attachments, name), { force: true });
  }
  rmSync(paths.kept, { recursive: true, force: true });
}
