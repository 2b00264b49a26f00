import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { committedIn } from './git-commits';
import { GitObjects } from './git-objects';

test.each([
  [150, 1, undefined],
  [1001, 0, 'Only the latest 1000 commits were searched for secrets.'],
  [101, 20, 'Only the latest 100 commits were searched for secrets.'],
])('%i commits of %i files each', async (commits, size, gap) => {
  const objects = new GitObjects(project().root);
  const input = Array.from({ length: commits }, (_, count) => [
    'commit refs/heads/long\ncommitter A <a@example.com> 1 +0000\ndata 5\n::A:\n',
    Array.from({ length: size }, (__, name) => `M 644 inline ${name}\ndata <<E\n${count}\nE\n`),
  ]);
  await objects.git(['fast-import', '--quiet'], { input: input.flat(2).join('') });
  const { files, messages, ...rest } = await committedIn(objects, 'long');
  expect([rest.gap, files.length, messages[0].text]).toEqual([gap, messages.length * size, '::A:']);
});
