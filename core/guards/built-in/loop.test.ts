import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

test("reports the loop's facts", async () => {
  const described = [
    { added: 3, removed: 1 },
    { added: 0, removed: 2 },
  ];
  const loop = { state: 'thrashing', attempt: 4, repeats: 2, costUsd: 0.25 };
  expect((await check('loop-guard', { loop, change: { files: described } })).signals).toEqual({
    state: 'thrashing',
    attempt: 4,
    repeats: 2,
    cost_usd: 0.25,
    files_changed: 2,
    lines_changed: 6,
  });
});

test('an unknown cost is not reported as nothing', async () => {
  const { signals } = await check('loop-guard');
  expect(signals.state).toBe('none');
  expect(signals).not.toHaveProperty('cost_usd');
});
