import { expect, test } from 'vitest';
import { attemptEvents, events, timed } from '../../test/support/records';
import { statsOf } from './stats';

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
