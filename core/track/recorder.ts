import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Redact } from '../secrets/redact';
import type { Track } from '../spec/kinds';
import { writeWhole } from '../write-whole';
import { RECORD_FORMAT, type Attachment, type EventBody, type RunEvent } from './events';
import { retainedDays, sweep } from './expire';
import { isAttached, leftOut, trimmed, type AttachmentKind } from './include';
import { keptFile } from './kept';
import { lineOf, openLog, readLog } from './log';
import { PRIVATE_FOLDER, pathsOf, type RunPaths } from './paths';
import { eventRedactor } from './redact-event';
import { saveSummary, summaryOf } from './summary';
import { viewOf } from './view';

export interface Recorder {
  /** Appends in the order of the calls. Gives the event as it may be shown: redacted, with its time. */
  emit(body: EventBody): Promise<RunEvent>;
  /** Stores a long text, redacted. Undefined where the Track leaves that kind out. */
  attach(kind: AttachmentKind, text: string): Promise<Attachment | undefined>;
  /** Private working state, for `readKept`. */
  keep(name: string, value: unknown): Promise<void>;
  /** Waits for what has been asked so far. */
  close(): Promise<void>;
}

export interface RecorderOptions {
  root: string;
  run: string;
  track: Track;
  redact: Redact;
}

export function newRunId(): string {
  return randomBytes(5).toString('hex');
}

/** Starts a run's record, or goes on with it. */
export async function openRecorder({ root, run, track, redact }: RecorderOptions): Promise<Recorder> {
  const paths = pathsOf(root, run);
  const append = openLog(paths.log);
  mkdirSync(paths.attachments, PRIVATE_FOLDER);
  mkdirSync(paths.kept, PRIVATE_FOLDER);
  const redactEvent = eventRedactor(redact, track.redact);

  const inTurn = pLimit(1);

  return {
    emit(body) {
      const stamped = stamp(body, track);
      return inTurn(async () => {
        const event = await redactEvent(stamped);
        if (event.type === 'end') finish(paths, event, track, append);
        else append(event);
        return event;
      });
    },
    attach: (kind, text) =>
      inTurn(async () => (isAttached(kind, track) ? store(paths, kind, await redact(text)) : undefined)),
    keep(name, value) {
      const json = JSON.stringify({ value });
      return inTurn(async () => writeWhole(keptFile(paths, name), json));
    },
    close: () => inTurn(async () => undefined),
  };
}

function stamp(body: EventBody, track: Track): RunEvent {
  const at = new Date().toISOString();
  if (body.type !== 'start') return { ...body, at };
  const retention = { retain_days: retainedDays(track.retain_for), left_out: leftOut(track) };
  return { ...body, format: RECORD_FORMAT, ...retention, at };
}

function finish(paths: RunPaths, end: RunEvent, track: Track, append: (event: RunEvent) => void): void {
  let events = [...(existsSync(paths.log) ? readLog(paths.log).events : []), end];
  const { resumable } = summaryOf(viewOf([end]));
  if (resumable || leftOut(track).length === 0) {
    append(end);
  } else {
    // The end and the trimming are written in one rename, so a crash cannot leave a finished record untrimmed.
    events = trimmed(events, track);
    writeWhole(paths.log, events.map(lineOf).join(''));
  }
  saveSummary(paths, summaryOf(viewOf(events)));
  if (!resumable) sweep(paths, events);
}

/** Named by its content, so that a failure or a diff that repeats is stored once. */
function store(paths: RunPaths, kind: AttachmentKind, text: string): Attachment {
  const hash = createHash('sha256').update(text).digest('hex').slice(0, 16);
  const name = `${kind}-${hash}.${kind === 'diff' ? 'diff' : 'txt'}`;
  const file = join(paths.attachments, name);
  if (!existsSync(file)) writeWhole(file, text, { flush: false });
  return name;
}
