import { expect, test } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { testHolds } from './holds';

test('a Go test is not listed beside its subtest, unless it has a message of its own', async () => {
  const said = { 'p.TestA': '', 'p.TestA/b': 'closed', 'p.TestA/b/c': 'got 1', 'p.TestAB': '' };
  const broken = Object.entries(said).map(([name, assertion]) => ({
    kind: 'test' as const,
    test: name,
    exception: null,
    assertion,
    locations: [],
  }));
  const [hold] = testHolds({ broken }, await changeInMemory({ after: { 'p.go': '' } }));
  expect([hold?.reason, hold?.findings.map(({ message }) => message)]).toEqual([
    'The change breaks 3 tests.',
    ['p.TestA/b: closed', 'p.TestA/b/c: got 1', 'p.TestAB'],
  ]);
});
