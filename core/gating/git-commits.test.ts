import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { committedIn } from './git-commits';
import { GitObjects } from './git-objects';

test.each([
  [1100, 2, 1100, undefined],
  [10_001, 0, 0, expect.stringContaining('More than 10000 commits')],
])('of %i commits with %i files each, %i are read', async (commits, size, read, gap) => {
  const objects = new GitObjects(project().root);
  const input = Array.from({ length: commits }, (_, count) => [
    'commit refs/heads/long\ncommitter A <a@example.com> 1 +0000\ndata 5\n::A:\n',
    Array.from({ length: size }, (__, name) => `M 644 inline ${name}\ndata <<E\n${count}\nE\n`),
  ]);
  await objects.git(['fast-import', '--quiet'], { input: input.flat(2).join('') });
  const { files, messages, ...rest } = await committedIn(objects, 'long');
  expect([rest.gap, files.length, messages.filter(({ text }) => text === '::A:').length]).toEqual([
    gap,
    read * size,
    read,
  ]);
});
