import { expect, test } from 'vitest';
import { attemptEvents, events, timed } from '../../test/support/records';
import { statsOf } from './stats';
import { markInterrupted, viewOf } from './view';

const waiting = events.end({ outcome: 'waiting', resumable: true });
const passedAndHeld = [events.start(), ...attemptEvents(1, 'resolved'), events.wait({ attempt: 1 }), waiting];

test('attempts gather their steps, cost and time, under their task', () => {
  const view = viewOf(
    timed([
      events.start(),
      events.reply({ purpose: 'plan' }),
      events.plan({ tasks: [{ id: 't1', description: 'Tax', depends_on: [] }] }),
      { type: 'task', task: 't1', state: 'running' },
      events.attempt({ task: 't1' }),
      ...attemptEvents(1, 'progress').slice(1),
      ...attemptEvents(2, 'resolved', { cog: 'large', reply: { cost_usd: null } }),
    ]),
  );
  expect(view.cost).toEqual({ usd: 0.5, calls: 3, unpriced: 1, tokens: 3000 });
  expect(view.timeline.map(({ type }) => type)).toEqual(['reply', 'plan', 'task', 'attempt', 'attempt']);
  expect(view.tasks).toMatchObject([
    { state: 'running', attempts: [{ state: 'progress', ms: 6000, cost: { usd: 0.25 } }] },
  ]);
});

test.each([
  ['approve', 'resolved', true],
  ['decline', 'rejected', false],
  ['revise', 'rejected', false],
])('after %s, the attempt that waited is %s, and the wait is not working time', (decision, state, kept) => {
  const before = timed(passedAndHeld);
  expect(viewOf(before)).toMatchObject({ status: 'waiting', attempts: [{ state: 'waiting' }] });
  const view = viewOf([...before, ...timed([events.review({ decision })], Date.parse('2026-04-01'))]);
  expect(view).toMatchObject({
    status: 'running',
    wait: undefined,
    ms: viewOf(before).ms,
    attempts: [{ state, kept }],
  });
});

test('an attempt that an outage cut short goes on under the same number', () => {
  const cut = [events.start(), events.attempt(), events.end({ outcome: 'unresolved', resumable: true })];
  expect(viewOf(timed(cut)).attempts).toMatchObject([{ state: 'unfinished' }]);
  const resumed = [...cut, { type: 'resume' }, ...attemptEvents(1, 'resolved')];
  expect(viewOf(timed(resumed)).attempts).toMatchObject([{ state: 'resolved' }]);
});

test('a call that a stop or a crash cut off has an unknown cost, not none', () => {
  const asking = [events.start(), events.attempt(), { type: 'activity', doing: 'cog', attempt: 1 }];
  const unpriced = (...more) => markInterrupted(viewOf(timed([...asking, ...more]))).cost.unpriced;
  expect([unpriced(), unpriced({ type: 'resume' }), unpriced(events.end({ outcome: 'cancelled' }))]).toEqual([
    1, 1, 1,
  ]);
  expect(unpriced(events.reply(), events.end({ outcome: 'cancelled' }))).toBe(0);
});

test('an attempt that a Gate stops is rejected', () => {
  const stop = events.gate({ attempt: 1, holds: true, action: 'stop_and_escalate' });
  const view = viewOf(timed([events.start(), events.attempt(), stop, events.end({ outcome: 'stopped' })]));
  expect(view.attempts).toMatchObject([{ state: 'rejected', reason: 'stopped by Gate sensitive-data-stop' }]);
});

test('an approval does not verify a pass', () => {
  const wait = events.wait({ attempt: 1, unverified: ['No test covers it.'] });
  const view = viewOf(
    timed([events.start(), ...attemptEvents(1, 'resolved'), wait, waiting, events.review(), events.end()]),
  );
  expect(view.unverified).toEqual(['No test covers it.']);
});

const repeating = (reply) => ({
  events: timed([
    events.start(),
    ...['progress', 'thrashing', 'stalled', 'resolved'].flatMap((state, index) =>
      attemptEvents(index + 1, state, { reply }),
    ),
  ]),
});

test('stats count outcomes, repeats and the spend that changed nothing', () => {
  const stats = statsOf([
    repeating({}),
    { events: timed([events.gate({ gate: 'mine', holds: null, action: 'human_review_required' })]) },
  ]);
  expect(stats).toMatchObject({
    runs: 2,
    attempts: 4,
    repeats: 2,
    wasted_share: 0.5,
    wasted_share_of: 'cost',
  });
  expect(stats.gates.find(({ gate }) => gate === 'loop-controller')).toMatchObject({
    count: 4,
    rejected: 2,
    never_seen: ['flaky', 'no_output'],
  });
  expect(stats.gates.find(({ gate }) => gate === 'mine').outcomes).toEqual({ undecided: 1 });
  expect(stats.never_rejected).toEqual([
    'response-validator',
    'plan-validator',
    'workspace',
    'sensitive-data-stop',
  ]);
});

test('an unknown cost never passes for no waste', () => {
  expect(statsOf([repeating({ cost_usd: null })])).toMatchObject({
    wasted_share: 0.5,
    wasted_share_of: 'tokens',
  });
  expect(statsOf([repeating({ cost_usd: null, usage: null })]).wasted_share).toBeNull();
});
