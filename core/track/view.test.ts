// Every log here is one that the loop wrote.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  BUGGY,
  FIX,
  add,
  agent,
  called,
  loop,
  model,
  patchTo,
  replaceBlock,
  testFile,
} from '../../test/support/loop';
import { htmlReport } from '../report/html';
import { markdownReport } from '../report/markdown';
import { listRuns, readRun } from './runs';
import { viewOf } from './view';

const latest = ({ root }) => readRun(root, listRuns(root)[0].run);
const statesOf = (it) => latest(it).view.attempts.map(({ state }) => state);
const WEAKENING = { write: { 'add.test.js': testFile('add', { adds: '' }) } };
const never = () => new Promise(() => {});

test('attempts gather their steps and cost under their task, and end on the tests of the change', async () => {
  const plan = { tasks: [{ id: 'zero', description: 'Export zero, with a test' }] };
  const added = testFile('add', { zero: 'assert.strictEqual(it.zero, 0);' });
  const reply =
    replaceBlock('add.js', add('a + b'), `${add('a + b')}exports.zero = 0;\n`) +
    replaceBlock('zero.test.js', '', added);
  const cog = await model('m', [JSON.stringify(plan), reply], { price: { input: 1000, output: 0 } });
  const it = loop([cog], { files: { ...BUGGY, ...FIX } });
  await it.run('Export zero');
  const { view } = latest(it);
  expect(view.cost).toEqual({ usd: 0.2, calls: 2, unpriced: 0, tokens: 240 });
  expect(view.tasks).toMatchObject([
    { state: 'done', attempts: [{ state: 'resolved', cost: { usd: 0.1 } }] },
  ]);
  expect(view.attempts[0].entries).toContainEqual(
    expect.objectContaining({ purpose: 'verify', status: 'failed' }),
  );
  expect(view.attempts[0].tests.counts).toMatchObject({ passed: 2, failed: 0 });
  expect(htmlReport(it.root, view.run)).not.toContain('>Failing tests</text>');
});

test('each attempt that waited ends as its answer says, and a wait is not working time', async () => {
  const it = loop([agent('c', [WEAKENING, WEAKENING])]);
  const { run } = (await it.run()).end;
  const waiting = latest(it).view;
  expect([waiting.status, statesOf(it)]).toEqual(['waiting', ['waiting']]);
  await it.cli('review', run, 'revise', 'Again.');
  const { events } = latest(it);
  const answered = viewOf(events.slice(0, events.findIndex(({ type }) => type === 'resume') + 1));
  expect([answered.status, answered.ms]).toEqual(['running', waiting.ms]);
  await it.cli('review', run, 'edit');
  expect(statesOf(it)).toEqual(['rejected', 'taken_over']);
  it.write({ ...BUGGY, ...FIX });
  await it.cli('resume', run);
  expect(statesOf(it)).toEqual(['rejected', 'taken_over', 'resolved']);
  expect(htmlReport(it.root, run)).not.toContain('>Spend</text>');
});

test.skipIf(process.platform === 'win32').each([
  ['SIGKILL', 'interrupted'],
  ['SIGINT', 'cancelled'],
])('after %s an attempt has the time that it ran, and a call of unknown cost', async (signal, status) => {
  const cog = await model('m', never, { price: { input: 1, output: 1 } });
  const it = loop([cog]);
  const running = it.start('run');
  await called(cog);
  await sleep(2_500);
  running.kill(signal);
  await running;
  const { view } = latest(it);
  expect(view).toMatchObject({ status, cost: { unpriced: 1 }, attempts: [{ state: 'unfinished' }] });
  expect(view.attempts[0].ms).toBeGreaterThan(1_000);
  expect(view.timeline).toContain(view.attempts[0]);
});

test('an attempt that an outage cut short goes on under the same number', async () => {
  let reply = { status: 503 };
  const it = loop([await model('m', () => reply)], { limits: { outage_minutes: 0.001 } });
  const { run } = (await it.run()).end;
  expect(statesOf(it)).toEqual(['unfinished']);
  reply = `The operator was wrong.\n\n${patchTo('a + b')}`;
  await it.cli('resume', run);
  expect(statesOf(it)).toEqual(['resolved']);
  const report = markdownReport(it.root, run);
  expect(report).toMatch(/^# .*\n\n> The operator was wrong.\n\n.*1 passing.*\n.*Now passing:.. adds/);
  expect(report.split('\n').length).toBeLessThan(35);
});

test('an attempt that a Gate stops is rejected', async () => {
  const token = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
  const it = loop([agent('c', [{ write: { 'token.js': `exports.token = '${token}';` } }])]);
  await it.run();
  expect(latest(it).view.attempts).toMatchObject([
    { state: 'rejected', reason: 'stopped by Gate sensitive-data-stop' },
  ]);
});

test('an approval does not verify a pass', async () => {
  const it = loop([agent('c', [{ write: { 'notes.js': '' } }])], { files: { ...BUGGY, ...FIX } });
  await it.cli('review', (await it.run('Add notes', '--no-plan')).end.run, 'approve');
  expect(latest(it).view).toMatchObject({
    status: 'resolved',
    unverified: [expect.stringMatching(/^No test fails/)],
  });
});
