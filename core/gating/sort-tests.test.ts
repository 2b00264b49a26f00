import { expect, test } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { withTestFiles } from './sort-tests';

const failure = (name) => ({
  kind: 'test' as const,
  test: `test_b.T.${name}`,
  exception: null,
  assertion: '',
  locations: [{ file: 'test_b.py', line: 1 }],
});

test('a failing test stays old when its file is renamed, and one that passed is broken', async () => {
  const text = 'def test_old(): assert 0\ndef test_good(): assert f()\n';
  const change = await changeInMemory({
    before: { 'test_a.py': text },
    after: { 'test_a.py': null, 'test_b.py': text },
  });
  const [old, good] = [failure('test_old'), failure('test_good')];
  const sorted = {
    counts: null,
    broken: [old, good],
    added: [],
    old: [],
    flaky: [],
    fixed: ['test_a.T.test_old'],
  };
  expect(await withTestFiles(sorted, change)).toMatchObject({ broken: [good], old: [old], fixed: [] });
});
