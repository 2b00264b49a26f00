import { expect, test } from 'vitest';
import { dependentsOf, heldTo, isLastTask, nextTask } from './tasks';

// a is needed by b and c; d needs b; e stands alone.
const tasks: any[] = Object.entries({ a: [], b: ['a'], c: ['a'], d: ['b'], e: [] }).map(
  ([id, depends_on]) => ({ id, depends_on }),
);
const [a, , c, d, e] = tasks;
const done = (ids: string) => new Map(ids.split('').map((id) => [id, 'done' as const]));

test('dependents are found through other tasks', () => {
  expect(dependentsOf('a', tasks).map(({ id }) => id)).toEqual(['b', 'c', 'd']);
});

test('failed and blocked tasks are passed over', () => {
  const states = new Map<string, any>([
    ['a', 'done'],
    ['b', 'failed'],
    ['c', 'done'],
    ['d', 'blocked'],
  ]);
  expect([nextTask(tasks, states), isLastTask(e, tasks, states)]).toEqual([e, false]);
});

test('breakage is kept while dependents remain, and the last of them answers for it', () => {
  expect(heldTo(a, tasks, done(''))).toBe('nothing');
  expect(heldTo(c, tasks, done('ab'))).toBe('step');
  expect(heldTo(d, tasks, done('abc'))).toBe('baseline');
});
