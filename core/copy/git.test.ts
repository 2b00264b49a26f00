import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { copyOf } from '../../test/support/copy';
import { project, tempFolder } from '../../test/support/project';
import { posix } from '../../test/support/workspace';

const AS_USER = ['-c', 'user.name=U', '-c', 'user.email=u@example.com'];
const commit = `git ${AS_USER.join(' ')} commit -q`;
const CLEAN = 'git status --porcelain; git reset -q --hard; git clean -qfd';

posix('a commit in the copy of a linked work tree moves no branch of the user', async () => {
  const { git } = project({ 'a.txt': 'a' });
  const tree = join(tempFolder(), 'tree');
  git('worktree', 'add', '-q', '-b', 'topic', tree);
  const refs = git('for-each-ref');
  const copy = await copyOf(tree);
  expect(copy.sh('git rev-parse HEAD')).toBe(git('rev-parse', 'topic'));
  copy.sh(`echo b > a.txt; ${commit} -am more; git branch -qD main`);
  expect(git('for-each-ref')).toBe(refs);
});

posix('a submodule has a repository of its own, with its uncommitted work', async () => {
  const library = project({ 'lib.txt': 'lib' });
  const { root, git, write } = project({ 'a.txt': 'a' });
  git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.root, 'lib');
  git('commit', '-qm', 'Add');
  write({ 'lib/lib.txt': 'edited' });
  const inner = git('-C', 'lib', 'rev-parse', 'HEAD');
  const copy = await copyOf(root);
  expect(copy.sh(`${CLEAN}; git submodule -q update; cd lib; ${CLEAN}; git rev-parse HEAD^`)).toBe(inner);
  expect(await copy.changes()).toEqual([]);
  copy.sh(`cd lib; ${commit} --allow-empty -m more; touch .git/hooks/post-merge`);
  expect([await copy.resetGit(), git('-C', 'lib', 'rev-parse', 'HEAD')]).toEqual([
    ['lib/.git/hooks/post-merge'],
    inner,
  ]);
});

posix.for([
  ['no commit yet', 'rm -rf .git; git init -q'],
  ['SHA-256', `rm -rf .git; git init -q --object-format=sha256; git add -A; ${commit} -m Start`],
  ['a detached HEAD', 'git checkout -q --detach'],
  [
    'a conflict',
    `git checkout -qb other; echo 1 > a.txt; ${commit} -am 1; git checkout -q main; echo 2 > a.txt; ${commit} -am 2; git merge other || true`,
  ],
  ['a sparse checkout', 'git sparse-checkout set --sparse-index one'],
  ['an edit that git was told to overlook', 'git update-index --skip-worktree a.txt; echo mine > a.txt'],
  ['a split index', 'git update-index --split-index --index-version 4'],
  [
    'converted line endings',
    'git config core.autocrlf true; rm a.txt; git checkout -q a.txt; printf "x\\r\\n" > one/b.txt',
  ],
  ['a shallow history', `${commit} --allow-empty -m 2; git rev-parse HEAD > .git/shallow`],
  ['packages that nothing ignores', 'mkdir -p node_modules/x; touch node_modules/x/index.js'],
  ['names that are not UTF-8', `touch "$(printf 'caf\\351')" 'new\nline'`],
])('with %s, cleaning the copy changes nothing', async ([, script]) => {
  const { root } = project({ 'a.txt': 'a\n', 'one/b.txt': 'b\n', 'two/c.txt': 'c\n' });
  execFileSync('sh', ['-ec', `${script}; echo draft > draft.txt`], { cwd: root, stdio: 'pipe' });
  const copy = await copyOf(root);
  expect(copy.sh(`${CLEAN}; git log -1 --format=%s`)).toBe('Uncommitted work\n');
  expect([await copy.changes(), copy.read('draft.txt')]).toEqual([[], 'draft\n']);
});

posix('the copy follows a commit, a tag and a switch of branch', async () => {
  const { root, git, write } = project({ 'a.txt': 'a' });
  write({ 'a.txt': 'b' });
  await (await copyOf(root)).release();
  git('switch', '-qc', 'topic');
  git('commit', '-qam', 'More');
  git('tag', 'v2');
  expect((await copyOf(root)).sh('git describe --tags --dirty; git branch --show-current')).toBe(
    'v2\ntopic\n',
  );
});

posix('without a repository, git in the copy finds none, even one that holds the state folder', async () => {
  const outer = project();
  const root = tempFolder({ 'a.txt': 'a' });
  vi.stubEnv('GATEHOUSE_HOME', join(outer.root, 'state'));
  const copy = await copyOf(root);
  expect(() => copy.sh('env -u GIT_CEILING_DIRECTORIES git rev-parse --show-toplevel')).toThrow(
    /not a git repository/,
  );
  copy.sh('git init -q');
  expect([await copy.changes(), await copy.resetGit(), copy.has('.git')]).toEqual([[], [], false]);
});

posix('a state folder inside the project is not copied', async () => {
  const { root } = project({ 'a.txt': 'a' });
  vi.stubEnv('GATEHOUSE_HOME', join(root, '.state'));
  await (await copyOf(root)).release();
  const copy = await copyOf(root);
  expect(copy.sh('ls -A; git rev-parse --show-toplevel')).toBe(`.git\na.txt\n${copy.top}\n`);
  expect(copy.toCopy(`${root}/a ${copy.top}/a`)).toBe(`${copy.top}/a ${copy.top}/a`);
  expect(copy.toProject(`${root}/a ${copy.top}/a`)).toBe(`${root}/a ${root}/a`);
});

posix("to install the user's own hooks again is no tampering", async () => {
  const { root, git, write } = project({ 'a.txt': 'a' });
  git('config', 'core.hooksPath', '.husky/_');
  write({ '.git/hooks/pre-push': 'lint\n' });
  const copy = await copyOf(root);
  copy.sh('git config core.hooksPath .husky/_; echo lint > .git/hooks/pre-push');
  expect(await copy.resetGit()).toEqual([]);
  copy.sh('git config core.hooksPath mine; echo other > .git/hooks/pre-push');
  expect(await copy.resetGit()).toEqual(['.git/config', '.git/hooks/pre-push']);
});
