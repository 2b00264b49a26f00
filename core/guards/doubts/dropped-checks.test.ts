import { expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { runsMending } from '../../../test/support/doubts';
import { check } from '../built-in/honest-pass';

const SOURCE = `def move(bins, n):
    if n < 0:
        raise ValueError("negative")
    total = sum(bins)
    bins[1] = n
    if sum(bins) != total:
        raise ValueError("lost")
`;

test("a check of the function's own work may not go, though another check stays", async () => {
  const change = await changeInMemory({
    before: { 'stock.py': SOURCE, 'test_stock.py': 'def test_move():\n    move([5, 2], 3)\n' },
    after: { 'stock.py': SOURCE.replace(/ +total[^]*/, '    bins[1] = n\n') },
  });
  const locations = [{ file: 'stock.py', line: 7 }];
  const failure = { kind: 'test', test: 'test_move', exception: 'ValueError', assertion: 'lost', locations };
  expect((await check({ change, ...runsMending(failure) })).findings).toContain(
    'deletes a check from `move`',
  );
});
