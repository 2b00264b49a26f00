// A run's log is JSON Lines. Each line ends with a checksum of itself, so a reader can tell an event as it was
// written from a line that a crash cut short or a disk damaged, and needs to trust nothing else about the file.
import { createHash } from 'node:crypto';
import { appendFileSync, fstatSync, readFileSync, readSync, truncateSync } from 'node:fs';
import { withOpen } from '../disk';
import { Fault } from '../faults';
import { RECORD_FORMAT, type RunEvent } from './events';
import { PRIVATE_FILE, unlessMissing } from './paths';

const NEWLINE = 0x0a;
const SEAL_LENGTH = sealOf('').length;
const NO_TIME = new Date(0).toISOString();

export interface ParsedLog {
  events: RunEvent[];
  /** How many bytes were used. What follows them is a line still being written, or cut short by a crash. */
  length: number;
}

function sealOf(open: string): string {
  return `,"sum":"${createHash('sha256').update(open).digest('hex').slice(0, 8)}"}`;
}

export function lineOf(event: RunEvent): string {
  const open = JSON.stringify(event).slice(0, -1);
  return `${open}${sealOf(open)}\n`;
}

function eventOf(line: string): RunEvent | undefined {
  const open = line.slice(0, -SEAL_LENGTH);
  return line.endsWith(sealOf(open)) ? migrated(JSON.parse(`${open}}`) as RunEvent) : undefined;
}

/** In every format, the first line is JSON with a `format`. */
function refuseNewerFormat(firstLine: string): void {
  const format = Number(/"format":\s*(\d+)/.exec(firstLine)?.[1]);
  if (format > RECORD_FORMAT) {
    throw new Fault(
      `This run was recorded in format ${format}, and this Gatehouse reads up to format ${RECORD_FORMAT}. Update Gatehouse to open it.`,
    );
  }
}

/** Reads the bytes of a log from the start of any line. Damaged lines give a warning in their place. */
export function parseLog(bytes: Buffer, { fromStart = true } = {}): ParsedLog {
  const events: RunEvent[] = [];
  let length = 0;
  let inDamage = false;
  while (length < bytes.length) {
    const newline = bytes.indexOf(NEWLINE, length);
    const end = newline === -1 ? bytes.length : newline + 1;
    const line = bytes.toString('utf8', length, end).trim();
    if (fromStart && length === 0) refuseNewerFormat(line);
    const event = eventOf(line);
    if (event) events.push(event);
    else if (newline === -1) break;
    else if (line && !inDamage) events.push(damageNotice(events.at(-1)?.at ?? NO_TIME));
    inDamage = !event && (inDamage || line !== '');
    length = end;
  }
  return { events, length };
}

function damageNotice(at: string): RunEvent {
  const message = 'The record is damaged here: at least one event could not be read.';
  return { type: 'notice', level: 'warning', message, at };
}

/** Where a reader stopped. `file` tells a log from the one that replaces it when a Track trims the record. */
export interface LogPosition {
  file: bigint;
  offset: number;
}

/** The events after `since`; or all of them, with `whole` set, when that position is not in this log. */
export function readLog(
  path: string,
  since?: LogPosition,
): { events: RunEvent[]; position: LogPosition; whole: boolean } {
  return withOpen(path, 'r', (descriptor) => {
    const { ino: file, size } = fstatSync(descriptor, { bigint: true });
    const from = since?.file === file && since.offset <= size ? since.offset : 0;
    const bytes = Buffer.allocUnsafe(Number(size) - from);
    const read = readSync(descriptor, bytes, 0, bytes.length, from);
    const { events, length } = parseLog(bytes.subarray(0, read), { fromStart: from === 0 });
    return { events, position: { file, offset: from + length }, whole: from === 0 };
  });
}

/** Without these a run could not be rolled back or reviewed after a power cut, so they wait for the disk. */
const DURABLE = new Set<RunEvent['type']>(['tree', 'end']);

/** Returns a function that appends an event. It first cuts off any half line that a crash or a full disk left. */
export function openLog(path: string): (event: RunEvent) => void {
  mendTail(path);
  let torn = false;
  return (event) => {
    if (torn) mendTail(path);
    torn = true;
    appendFileSync(path, lineOf(event), { ...PRIVATE_FILE, flush: DURABLE.has(event.type) });
    torn = false;
  };
}

function mendTail(path: string): void {
  const bytes = unlessMissing(() => readFileSync(path));
  if (!bytes?.length) return;
  const { length } = parseLog(bytes);
  if (length < bytes.length) truncateSync(path, length);
  else if (bytes.at(-1) !== NEWLINE) appendFileSync(path, '\n');
}

const UNVERIFIED = 'Unverified: ';

/** An event of format 1 as today's format has it. Format 1 marked the doubts about a pass with a prefix. */
function migrated(event: RunEvent): RunEvent {
  if (event.type !== 'wait' || event.unverified) return event;
  const doubts = event.reasons.filter(
    (reason) => event.stage === 'unverified' || reason.startsWith(UNVERIFIED),
  );
  if (doubts.length === 0) return event;
  return {
    ...event,
    reasons: event.reasons.filter((reason) => !doubts.includes(reason)),
    unverified: doubts.map((doubt) =>
      doubt.replace(UNVERIFIED, '').replace(/^no /, 'No ').replace(/^an /, 'An '),
    ),
  };
}
