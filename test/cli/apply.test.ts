import { chmodSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noteUnsaved } from '../../core/workspace/editor';
import { gatehouse } from '../support/cli';
import { project } from '../support/project';

test("git's own diff applies, after a dry run that writes nothing, and can be undone", async () => {
  const { root, git, write } = project({
    'old.txt': 'moved\n',
    'gone.txt': 'gone\n',
    'run.sh': 'echo\n',
    'l.txt': 'caf\n',
  });
  renameSync(join(root, 'old.txt'), join(root, 'né w.txt'));
  rmSync(join(root, 'gone.txt'));
  chmodSync(join(root, 'run.sh'), 0o755);
  write({ 'deep/er/empty': '', 'l.txt': Buffer.from('caf\xe9', 'latin1') });
  const tree = () => (git('add', '-A'), git('write-tree'));
  const wanted = tree();
  git('diff', '--cached', '-M', '--output=.git/change.patch');
  git('reset', '-q', '--hard');
  const input = readFileSync(join(root, '.git/change.patch'));

  const dry = await gatehouse(root, ['apply', '-', '--dry-run'], { input });
  expect(dry.stdout).toMatch(/^deleted +gone.txt$/m);
  expect([dry.exitCode, git('status', '--porcelain')]).toEqual([0, '']);

  const { applied, undo } = JSON.parse(
    (await gatehouse(root, ['apply', '.git/change.patch', '--json'])).stdout,
  );
  expect([applied, tree()]).toEqual([true, wanted]);
  await gatehouse(root, ['undo', undo]);
  git('add', '-A');
  expect(git('status', '--porcelain')).toBe('');
});

test.each([
  ['build/new.js', /ignored folder/],
  ['dist/new.js', /ignored folder/],
  ['open.js', /unsaved changes/],
])('a dry run refuses %s as the write does', async (path, reason) => {
  const { root } = project({ '.gitignore': 'build/\ndist/\n', 'build/old.js': '' });
  noteUnsaved(root, ['open.js']);
  const input = `${path}\n<<<<<<< SEARCH\n=======\nx\n>>>>>>> REPLACE\n`;
  for (const options of [['--dry-run'], []]) {
    const { exitCode, stderr } = await gatehouse(root, ['apply', '-', ...options], { input });
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(reason)]);
  }
  noteUnsaved(root, []);
});

test('when one block does not apply, none does', async () => {
  const { root, git } = project({ 'a.txt': 'one\n', 'b.txt': 'two\n' });
  const block = (path, text) => `${path}\n<<<<<<< SEARCH\n${text}\n=======\nx\n>>>>>>> REPLACE\n`;
  const { exitCode, stderr } = await gatehouse(root, ['apply', '-'], {
    input: block('a.txt', 'one') + block('b.txt', 'too'),
  });
  expect(stderr).toMatch(/b.txt, block 1.*line 1:\ntwo/);
  expect([exitCode, git('status', '--porcelain')]).toEqual([1, '']);
});
