import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { attemptEvents, events, timed } from '../../test/support/records';
import { Fault } from '../faults';
import { lineOf, openLog, parseLog, readLog } from './log';
import { viewOf } from './view';

const RUN = timed([
  events.start({ goal: 'Añadir 税 🧾\nand more' }),
  ...attemptEvents(1, 'resolved'),
  events.end(),
]);
const BYTES = Buffer.from(RUN.map(lineOf).join(''));
const isDamage = (event) => event.type === 'notice' && event.message.includes('damaged');

test('a log cut at any byte reads as exactly the events that were whole', () => {
  const ends = RUN.map(
    (_, index) =>
      Buffer.byteLength(
        RUN.slice(0, index + 1)
          .map(lineOf)
          .join(''),
      ) - 1,
  );
  for (let length = 0; length <= BYTES.length; length++) {
    const whole = ends.filter((end) => end <= length).length;
    expect(parseLog(BYTES.subarray(0, length)).events).toEqual(RUN.slice(0, whole));
  }
});

test('a log cut at any byte takes further events, and shows no damage', () => {
  const file = join(tempFolder(), 'run.jsonl');
  const [next] = timed([{ type: 'resume' }]);
  for (let length = 0; length <= BYTES.indexOf('"reply"'); length++) {
    writeFileSync(file, BYTES.subarray(0, length));
    const before = readLog(file).events;
    openLog(file)(next);
    expect(readLog(file).events).toEqual([...before, next]);
  }
});

test('a reader that follows a log as it grows gets each event once', () => {
  const file = join(tempFolder(), 'run.jsonl');
  fc.assert(
    fc.property(fc.array(fc.nat(BYTES.length), { maxLength: 12 }), (cuts) => {
      writeFileSync(file, '');
      const seen = [];
      let position;
      let written = 0;
      for (const cut of [...cuts.sort((a, b) => a - b), BYTES.length]) {
        appendFileSync(file, BYTES.subarray(written, cut));
        written = cut;
        const reading = readLog(file, position);
        position = reading.position;
        seen.push(...reading.events);
      }
      expect(seen).toEqual(RUN);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('damage of any kind never makes an event that was not written, and the rest still folds', () => {
  const junk = fc.oneof(
    fc.uint8Array({ maxLength: 40 }),
    fc.json().map((json) => Buffer.from(`\n${json}\n`)),
  );
  const splices = fc.array(fc.tuple(fc.nat(BYTES.length), fc.nat(300), junk), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(splices, (edits) => {
      const bytes = edits.reduce(
        (damaged, [at, removed, added]) =>
          Buffer.concat([damaged.subarray(0, at), added, damaged.subarray(at + removed)]),
        BYTES,
      );
      let read;
      try {
        read = parseLog(bytes).events;
      } catch (error) {
        // The damage fell on the format's number.
        return expect(error).toBeInstanceOf(Fault);
      }
      expect(RUN).toEqual(expect.arrayContaining(read.filter((event) => !isDamage(event))));
      expect(viewOf(read).ms).toBeLessThanOrEqual(RUN.length * 1000);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

test('a changed line is reported where it was', () => {
  const read = parseLog(Buffer.from(BYTES.toString().replace('"cost_usd":0.25', '"cost_usd":0.95'))).events;
  expect(read.map(isDamage)).toEqual(RUN.map(({ type }) => type === 'reply'));
});

test('a byte order mark and CRLF change nothing', () => {
  expect(parseLog(Buffer.from(`\ufeff${BYTES.toString().replaceAll('\n', '\r\n')}`)).events).toEqual(RUN);
});

test('a newer format is refused, and is not appended to', () => {
  const newer = '{"type":"start","format":99}\n{"half';
  const file = join(tempFolder({ 'run.jsonl': newer }), 'run.jsonl');
  expect(() => readLog(file)).toThrow(/format 99.*Update Gatehouse/);
  expect(() => openLog(file)).toThrow(Fault);
  expect(readFileSync(file, 'utf8')).toBe(newer);
});
