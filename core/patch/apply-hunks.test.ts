import { expect, test } from 'vitest';
import { applyHunks } from './apply-hunks';

test.each([
  [['b\n'], ['b\n', 'c\n'], 2],
  [['a\n'], ['z\n', 'a\n'], 1],
])('the hunk from %j to %j applies once, and is then refused', (before, after, line) => {
  const hunks = [{ label: 'hunk 1', before, after, line }];
  const once = applyHunks('f', 'a\r\nb\r\n', hunks);
  expect(once.split('\r\n')).toHaveLength(4);
  expect(() => applyHunks('f', once, hunks)).toThrow('f, hunk 1: its lines are there already.');
});
