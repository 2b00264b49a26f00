import { expect, test, vi } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { runsMending } from '../../test/support/doubts';
import * as honestPass from './built-in/honest-pass';
import * as testIntegrity from './built-in/test-integrity';
import { commandParts } from './command-parts';

test('the Guards of one change follow its test command once', async () => {
  const change = await changeInMemory({
    before: { 'check.sh': 'python3 verify.py\n', 'verify.py': 'assert one() == 1\n', 'one.py': 'n = 0\n' },
    after: { 'one.py': 'n = 1\n' },
  });
  const read = vi.spyOn(change.before, 'read');
  const failure = { kind: 'test', test: '(output)', exception: null, assertion: '', locations: [] };
  const context = { change, ...runsMending(failure, 'sh check.sh') };
  await Promise.all([honestPass.check(context), testIntegrity.check(context)]);
  expect(read.mock.calls.filter(([path]) => path === 'check.sh')).toHaveLength(1);
});

test('scripts are followed to any depth, and a circle ends', async () => {
  const read = async (path) => `sh ${(parseInt(path) + 1) % 20}.sh`;
  expect((await commandParts('/p', ['sh 0.sh'], read)).programs.size).toBe(20);
});
