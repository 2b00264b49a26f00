import { expect, test } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { withPlaces, withTestFiles } from './sort-tests';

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

test.each([
  ['web/test/a.spec.ts', 'web/test/a.spec.ts'],
  ['test/a.spec.ts > cart > adds', 'web/test/a.spec.ts'],
  ['test_b.py::test_adds', 'test_b.py'],
  ['twice.spec.ts', undefined],
  ['cart adds 1.5', undefined],
])('the failure %s, which names no line, is put in %s', async (name, file) => {
  const paths = ['web/test/a.spec.ts', 'test_b.py', 'web/twice.spec.ts', 'api/twice.spec.ts'];
  const change = await changeInMemory({
    before: Object.fromEntries(paths.map((path) => [path, ''])),
    after: { 'a.ts': '' },
  });
  const old = [{ ...failure(''), test: name, locations: [] }];
  const sorted = await withPlaces({ counts: null, broken: [], added: [], old, flaky: [], fixed: [] }, change);
  expect(sorted.old[0].locations).toEqual(file ? [{ file, line: 1 }] : []);
});
