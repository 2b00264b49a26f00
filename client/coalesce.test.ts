import { expect, test } from 'vitest';
import { coalesce } from './coalesce';

test('requests during a round share one further round, which sees their state', async () => {
  const seen = [];
  let state = 0;
  let later;
  const request = coalesce(async () => {
    seen.push(state);
    later ??= [1, 2, 3].map((next) => ((state = next), request()));
  }, 1);
  await request();
  await Promise.all(later);
  expect(seen).toEqual([0, 3]);
});

test('a failed round does not stop the next', async () => {
  let rounds = 0;
  const request = coalesce(async () => {
    if (++rounds === 1) throw new Error('first');
  }, 1);
  await expect(request()).rejects.toThrow('first');
  await request();
  expect(rounds).toBe(2);
});
