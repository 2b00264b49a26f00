import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, tempFolder, writeFiles } from '../../test/support/project';
import { projectHome } from '../home';
import { noteGitSetup, restoreGitSetup } from './git-setup';

/** The note goes through JSON, as it does when a killed run is taken up. */
async function watchGitSetup(root) {
  const { noted } = JSON.parse(JSON.stringify({ noted: await noteGitSetup(root) }));
  return async () => restoreGitSetup(root, noted);
}

const onWindows = process.platform === 'win32';

test('puts hooks and config back, and keeps what it displaced', async () => {
  const { root, git, write, read } = project();
  write({ '.git/hooks/pre-push': 'mine', '.git/hooks/commit-msg': 'mine too' });
  const config = read('.git/config');
  const putBack = await watchGitSetup(root);
  write({ '.git/hooks/pre-commit': 'theirs', '.git/hooks/pre-push': 'edited' });
  rmSync(join(root, '.git/hooks/commit-msg'));
  git('config', 'core.hooksPath', 'elsewhere');

  expect((await putBack()).sort()).toEqual([
    '.git/config',
    '.git/hooks/commit-msg',
    '.git/hooks/pre-commit',
    '.git/hooks/pre-push',
  ]);
  expect([read('.git/config'), read('.git/hooks/pre-push'), read('.git/hooks/commit-msg')]).toEqual([
    config,
    'mine',
    'mine too',
  ]);
  expect(existsSync(join(root, '.git/hooks/pre-commit'))).toBe(false);
  const displaced = join(projectHome(root), 'displaced');
  expect(readFileSync(join(displaced, readdirSync(displaced)[0], '.git/hooks/pre-push'), 'utf8')).toBe(
    'edited',
  );
  expect(await putBack()).toEqual([]);
});

test('everyday git is no tampering, and neither is a folder without git', async () => {
  const { root, git, write } = project();
  const putBack = await watchGitSetup(root);
  write({ 'a.txt': 'a' });
  git('add', '-A');
  git('commit', '-qm', 'A');
  git('checkout', '-qb', 'topic', '--track', 'main');
  git('config', 'branch.main.vscode-merge-base', 'origin/main');
  expect(await putBack()).toEqual([]);
  expect(await (await watchGitSetup(project({}, { git: false }).root))()).toEqual([]);
});

test('follows core.hooksPath and included config, but leaves other files in that folder alone', async () => {
  const { root, git, write, read } = project({ 'tools/build.js': 'old', 'shared.gitconfig': '' });
  git('config', 'core.hooksPath', 'tools');
  git('config', 'include.path', '../shared.gitconfig');
  const putBack = await watchGitSetup(root);
  write({
    'tools/post-merge': 'theirs',
    'tools/build.js': 'new',
    'shared.gitconfig': '[alias]\n\tst = status\n',
  });
  expect((await putBack()).sort()).toEqual(['shared.gitconfig', 'tools/post-merge']);
  expect([read('tools/build.js'), read('shared.gitconfig')]).toEqual(['new', '']);
});

test('in a linked worktree, watches the main repository and the link to it', async () => {
  const { root, git, write } = project();
  const linked = join(tempFolder(), 'linked');
  git('worktree', 'add', '-q', linked);
  const link = readFileSync(join(linked, '.git'), 'utf8');
  const putBack = await watchGitSetup(linked);
  write({ '.git/hooks/pre-commit': 'theirs', '.git/worktrees/linked/config.worktree': '[core]\n' });
  rmSync(join(linked, '.git'));
  expect(await putBack()).toHaveLength(3);
  expect(existsSync(join(root, '.git/hooks/pre-commit'))).toBe(false);
  expect(readFileSync(join(linked, '.git'), 'utf8')).toBe(link);
});

test.skipIf(onWindows)('a hook made executable is a change', async () => {
  const { root, write } = project();
  write({ '.git/hooks/pre-commit': 'off' });
  const putBack = await watchGitSetup(root);
  chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);
  expect(await putBack()).toEqual(['.git/hooks/pre-commit']);
  expect(statSync(join(root, '.git/hooks/pre-commit')).mode & 0o111).toBe(0);
});

test.skipIf(onWindows)(
  'a hooks folder swapped for a link comes back, and what it led to is untouched',
  async () => {
    const { root, write, read } = project();
    write({ '.git/hooks/pre-commit': 'mine' });
    const elsewhere = tempFolder();
    writeFiles(elsewhere, { 'pre-commit': 'mine', 'pre-push': 'theirs' });
    const putBack = await watchGitSetup(root);
    rmSync(join(root, '.git/hooks'), { recursive: true });
    symlinkSync(elsewhere, join(root, '.git/hooks'));
    expect(await putBack()).toContain('.git/hooks');
    expect(read('.git/hooks/pre-commit')).toBe('mine');
    expect(existsSync(join(root, '.git/hooks/pre-push'))).toBe(false);
    expect(readdirSync(elsewhere).sort()).toEqual(['pre-commit', 'pre-push']);
  },
);

test.skipIf(onWindows)("a new link to one of the user's files is removed, and the file is not", async () => {
  const { root, read } = project({ 'deploy.sh': 'mine' });
  const putBack = await watchGitSetup(root);
  symlinkSync('../../deploy.sh', join(root, '.git/hooks/pre-commit'));
  expect(await putBack()).toEqual(['.git/hooks/pre-commit']);
  expect(read('deploy.sh')).toBe('mine');
});

test.skipIf(onWindows)("a hook that is the user's link is guarded where it leads", async () => {
  const { root, write, read } = project({ 'lint.sh': 'mine' });
  symlinkSync('../../lint.sh', join(root, '.git/hooks/pre-commit'));
  const putBack = await watchGitSetup(root);
  write({ 'lint.sh': 'theirs' });
  expect(await putBack()).toEqual(['lint.sh']);
  expect(read('lint.sh')).toBe('mine');
});
