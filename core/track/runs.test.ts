import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from '../../test/support/project';
import { attemptEvents, events, record, standardTrack, timed, writeLog } from '../../test/support/records';
import { CORE_TRACK_ITEMS } from '../spec/meanings';
import { claim } from '../workspace/claim';
import { expireRuns, retainedDays } from './expire';
import { followRuns } from './follow';
import { readLog } from './log';
import { pathsOf } from './paths';
import { findRun, listRuns, readEvents, readView } from './runs';

const DAY = 86_400_000;
const folder = () => project({}, { git: false }).root;
const statuses = (root) => Object.fromEntries(listRuns(root).map(({ run, status }) => [run, status]));
const waiting = events.end({ outcome: 'waiting', resumable: true });

test('runs list newest first, and are found by the start of an id', () => {
  const root = folder();
  expect(() => findRun(root)).toThrow(/No run is recorded/);
  writeLog(root, timed([events.start(), events.end()], 2 * DAY), 'abc111');
  writeLog(root, timed([events.start(), events.end()], DAY), 'abd222');
  expect(listRuns(root).map(({ run }) => run)).toEqual(['abc111', 'abd222']);
  expect([findRun(root), findRun(root, 'abd')]).toEqual(['abc111', 'abd222']);
  expect(() => findRun(root, 'ab')).toThrow(/2 runs start with/);
  expect(() => findRun(root, 'abc112')).toThrow(/Did you mean `abc111`/);
});

test('a run with no end is running while it is claimed, and interrupted after', async () => {
  const root = folder();
  const release = await claim(root, 'run');
  await record(root, [events.start(), events.attempt()], { run: 'run' });
  expect(statuses(root)).toEqual({ run: 'running' });
  release();
  expect(statuses(root)).toEqual({ run: 'interrupted' });
  expect(readView(root, 'run')).toMatchObject({ status: 'interrupted', attempts: [{ state: 'unfinished' }] });
});

test('the list follows the log, not a saved summary that is stale or cut short', async () => {
  const root = folder();
  const run = await record(root, [events.start(), waiting]);
  await record(root, [{ type: 'resume' }], { run });
  expect(statuses(root)[run]).toBe('interrupted');
  await record(root, [events.end()], { run });
  writeFileSync(pathsOf(root, run).summary, '{"format":1,"si');
  expect(statuses(root)[run]).toBe('resolved');
});

test('a run from a newer release is listed as such, and is left alone', async () => {
  const root = folder();
  writeLog(root, timed([events.start({ format: 99, retain_days: 1 }), events.end()]), 'newer');
  await expireRuns(root, Date.now() + 9999 * DAY);
  expect(listRuns(root)).toMatchObject([
    { status: 'unreadable', reason: expect.stringContaining('Update Gatehouse') },
  ]);
});

test('a finished run expires by its own Track, and one that can go on never does', async () => {
  const root = folder();
  const track = { ...standardTrack(), retain_for: '2_days' };
  const endings = {
    done: [events.end()],
    waiting: [waiting],
    outage: [events.end({ outcome: 'unresolved', resumable: true })],
    killed: [],
  };
  for (const [run, ending] of Object.entries(endings))
    await record(root, [events.start(), ...ending], { run, track });
  await record(root, [events.start(), events.end()], { run: 'year' });
  const left = async (days) => {
    await expireRuns(root, Date.now() + days * DAY);
    return Object.keys(statuses(root)).sort();
  };
  expect(await left(1.9)).toHaveLength(5);
  expect(await left(2.1)).toEqual(['killed', 'outage', 'waiting', 'year']);
  expect(await left(9999)).toEqual(['killed', 'outage', 'waiting']);
  expect(existsSync(pathsOf(root, 'done').folder)).toBe(false);
  expect(['90_days', ' 1_month ', '7_years'].map(retainedDays)).toEqual([90, 30, 2555]);
});

test('working state that a crash left beside a finished record is removed later', async () => {
  const root = folder();
  const { kept } = pathsOf(root, await record(root, [events.start(), events.end()]));
  mkdirSync(kept);
  await expireRuns(root);
  expect(existsSync(kept)).toBe(false);
});

test('a run that died before its first event leaves nothing behind after a day', async () => {
  const root = folder();
  const paths = pathsOf(root, await record(root, []));
  await expireRuns(root);
  expect(existsSync(paths.kept)).toBe(true);
  await expireRuns(root, Date.now() + 2 * DAY);
  expect(existsSync(paths.folder)).toBe(false);
});

test('a follower hears of a run when it starts and when it ends', async () => {
  const root = folder();
  const heard = [];
  onTestFinished(followRuns(root, (run) => heard.push(statuses(root)[run])));
  const release = await claim(root, 'run');
  await record(root, [events.start()], { run: 'run' });
  await vi.waitFor(() => expect(heard).toContain('running'), 20_000);
  await record(root, [events.end()], { run: 'run' });
  release();
  await vi.waitFor(() => expect(heard).toContain('resolved'), 20_000);
});

test('reading on from a position keeps up through an interruption and a trimmed record', async () => {
  const root = folder();
  const options = { run: 'run', track: { ...standardTrack(), include: [...CORE_TRACK_ITEMS] } };
  let [seen, position] = [[] as any[], undefined as any];
  const [attempt, ...rest] = attemptEvents(1, 'resolved');
  for (const more of [
    [events.start({ goal: 'Add tax' }), attempt],
    [{ type: 'resume' }, ...rest],
    [events.end()],
  ]) {
    await record(root, more, options);
    const reading = readLog(pathsOf(root, 'run').log, position);
    [seen, position] = [reading.whole ? reading.events : [...seen, ...reading.events], reading.position];
    expect(seen).toEqual(readEvents(root, 'run'));
  }
  expect(readView(root, 'run')).toMatchObject({ status: 'resolved', start: { goal: '(not recorded)' } });
});
