import { statSync, writeFileSync } from 'node:fs';
import { readJson } from '../disk';
import { Fault } from '../faults';
import { type End, RECORD_FORMAT, type EventOf } from './events';
import { readLog } from './log';
import { PRIVATE_FILE, unlessMissing, type RunPaths } from './paths';
import type { Spend } from './spend';
import { markInterrupted, viewOf, type RunStatus, type RunView, emptyView } from './view';

/** What a list of runs needs to know about one. */
export interface RunSummary {
  run: string;
  status: RunStatus;
  /** ISO times: of the first event and of the latest. */
  started: string;
  updated: string;
  goal?: string;
  subject?: EventOf<'start'>['subject'];
  /** Its one Cog, if it is part of a race. */
  racer?: string;
  /** The branch that its change was committed on. */
  branch?: string;
  /** Why it ended as it did. */
  reason?: string;
  cause?: End['cause'];
  /** False once the record is finished. */
  resumable: boolean;
  unverified: boolean;
  attempts: number;
  /** How many files its change touches. */
  files: number;
  ms: number;
  cost: Spend;
  retain_days?: number;
}

export function summaryOf(view: RunView): RunSummary {
  const updated = view.updated ?? new Date(0).toISOString();
  return {
    run: view.run,
    status: view.status,
    started: view.start?.at ?? updated,
    updated,
    goal: view.start?.goal,
    subject: view.subject,
    racer: view.start?.race && view.start.cogs[0]?.id,
    branch: view.end?.branch?.name,
    reason: view.end?.reason,
    cause: view.end?.cause,
    resumable: !view.end || view.end.resumable || view.end.outcome === 'waiting',
    unverified: view.unverified !== undefined,
    attempts: view.attempts.length,
    files: (view.wait?.held ?? view.end)?.files.length ?? 0,
    ms: view.ms,
    cost: view.cost,
    retain_days: view.start?.retain_days,
  };
}

/** Saved beside the log so that listing reads no logs. It is valid while the log has exactly this size. */
interface SavedSummary {
  format: number;
  size: number;
  summary: RunSummary;
}

export function saveSummary(paths: RunPaths, summary: RunSummary): void {
  const saved: SavedSummary = { format: RECORD_FORMAT, size: statSync(paths.log).size, summary };
  writeFileSync(paths.summary, JSON.stringify(saved), PRIVATE_FILE);
}

/** Undefined for a run that is gone, or that died before its first event was whole. */
export function readSummary(
  paths: RunPaths,
  run: string,
  isLive: (run: string) => boolean,
  lastSeen?: () => number,
): RunSummary | undefined {
  const log = statSync(paths.log, { throwIfNoEntry: false });
  if (!log) return undefined;
  try {
    const saved = readJson<SavedSummary>(paths.summary);
    if (saved?.format === RECORD_FORMAT && saved.size === log.size) return saved.summary;
    const events = unlessMissing(() => readLog(paths.log).events);
    if (!events?.length) return undefined;
    const view = viewOf(events);
    return { ...summaryOf(view.end || isLive(run) ? view : markInterrupted(view, lastSeen?.())), run };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const blank = summaryOf({ ...emptyView(), run, status: 'unreadable', updated: log.mtime.toISOString() });
    return { ...blank, reason: error.message, resumable: false };
  }
}
