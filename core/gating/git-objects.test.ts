import { expect, test, vi } from 'vitest';
import { GitObjects } from './git-objects';

test("a submodule's file is not read until its content is asked for", async () => {
  const [outer, inner] = [new GitObjects('.'), new GitObjects('lib')];
  const after = { mode: '100644', hash: '1'.repeat(40) };
  const read = vi.fn(() => Buffer.from('large'));
  inner.supply(after.hash, 3 * 2 ** 30, read);
  await outer.borrow(inner, [{ path: 'data.bin', after }]);
  await outer.fetch([after]);
  expect(read).not.toHaveBeenCalled();
  expect(String(await outer.content(after))).toBe('large');
});
