import { linkSync, mkdirSync, readlinkSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOf, file } from '../../test/support/copy';
import { project, tempFolder } from '../../test/support/project';
import { posix } from '../../test/support/workspace';

const FILES = { '.gitignore': 'out/\n.env\n', 'a.txt': 'a', 'src/b.txt': 'b' };

test('a copy has uncommitted, untracked and ignored files, and follows the project', async () => {
  const { root, write } = project(FILES);
  write({ 'a.txt': 'edited', 'new.txt': 'new', '.env': `DB=${root}/db\nOTHER=${root}-2`, 'out/x': 'x' });
  const first = await copyOf(root);
  expect([first.read('a.txt'), first.read('new.txt'), first.read('out/x')]).toEqual(['edited', 'new', 'x']);
  expect(first.read('.env')).toBe(`DB=${first.top}/db\nOTHER=${root}-2`);
  expect(await first.changes()).toEqual([]);
  first.write({ 'src/b.txt': 'B', 'left/over.txt': '', 'out/x': 'y' });
  await first.accept(['out/x']);
  await first.release();

  write({ 'a.txt': 'EDITED' });
  rmSync(join(root, 'new.txt'));
  const second = await copyOf(root);
  expect(second.top).toBe(first.top);
  expect(['a.txt', 'src/b.txt', 'out/x'].map(second.read)).toEqual(['EDITED', 'b', 'x']);
  expect(['left', 'new.txt'].map(second.has)).toEqual([false, false]);
});

test('changes last until they are put, accepted or reverted', async () => {
  const copy = await copyOf(project(FILES).root);
  copy.write({ 'a.txt': 'A', 'out/deep/x': 'x', 'c.txt': 'c' });
  rmSync(join(copy.top, 'src'), { recursive: true });
  expect(await copy.changes()).toEqual(['a.txt', 'c.txt', 'out/deep/x', 'src/b.txt']);
  await copy.accept(['c.txt']);
  await copy.put([file('a.txt', '1')]);
  expect(await copy.changes()).toEqual(['out/deep/x', 'src/b.txt']);
  await copy.revert(['out/deep/x', 'src/b.txt']);
  expect([await copy.changes(), copy.has('out'), copy.read('src/b.txt')]).toEqual([[], false, 'b']);
  copy.write({ 'a.txt': '2' });
  expect(await copy.changes()).toEqual(['a.txt']);
});

test('among many files, an edit that keeps the size and the time is found on either side', async () => {
  const many = Object.fromEntries(Array.from({ length: 700 }, (_, at) => [`d${at % 7}/f${at}`, 'same']));
  const { root, write } = project(many, { git: false });
  const sly = (top, writeTo, path) => {
    const { mtime } = statSync(join(top, path));
    writeTo({ [path]: 'SAME' });
    utimesSync(join(top, path), mtime, mtime);
  };
  const copy = await copyOf(root);
  sly(copy.top, copy.write, 'd1/f1');
  expect(await copy.changes()).toEqual(['d1/f1']);
  await copy.release();
  sly(root, write, 'd2/f2');
  expect(['d1/f1', 'd2/f2'].map((await copyOf(root)).read)).toEqual(['same', 'SAME']);
});

test('copies that are open at once are apart, and the lowest free one is taken', async () => {
  const { root } = project(FILES);
  const copies = await Promise.all([copyOf(root), copyOf(root), copyOf(root)]);
  const tops = copies.map(({ top }) => top).sort();
  expect(new Set(tops).size).toBe(3);
  for (const copy of copies) await copy.release();
  expect((await copyOf(root)).top).toBe(tops[0]);
});

posix('links into the project lead into the copy, and links out of it still work', async () => {
  const parent = tempFolder({ 'app/a.txt': 'a', 'data/d.txt': 'd' });
  const root = join(parent, 'app');
  project();
  symlinkSync(root, join(parent, 'alias'));
  const links = { whole: join(root, 'a.txt'), aliased: '../alias/a.txt', near: 'a.txt', out: '../data' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  const copy = await copyOf(root);
  const inCopy = join(copy.top, 'a.txt');
  expect(['whole', 'aliased', 'near'].map((name) => readlinkSync(join(copy.top, name)))).toEqual([
    inCopy,
    inCopy,
    'a.txt',
  ]);
  expect(copy.read('out/d.txt')).toBe('d');
});

posix('no write or removal follows a link that was left in the copy', async () => {
  const { root, read } = project(FILES);
  const copy = await copyOf(root);
  const lay = () => {
    copy.sh(`rm -rf src a.txt; ln -s '${root}/src' src`);
    linkSync(join(root, 'a.txt'), join(copy.top, 'a.txt'));
  };
  lay();
  expect(await copy.changes()).toEqual(['a.txt', 'src', 'src/b.txt']);
  await copy.put([file('src/b.txt', null)]);
  await copy.put([file('src/b.txt', 'put'), file('a.txt', 'put')]);
  lay();
  await copy.release();
  const next = await copyOf(root);
  next.write({ 'src/b.txt': 'next', 'a.txt': 'next' });
  expect([read('a.txt'), read('src/b.txt')]).toEqual(['a', 'b']);
});

test('a shared folder is linked, and what is behind it is no change', async () => {
  const { root, read, write } = project(FILES);
  write({ 'out/x': 'x' });
  const copy = await copyOf(root, { share: ['out/'] });
  copy.write({ 'out/y': 'y' });
  expect([read('out/y'), await copy.changes()]).toEqual(['y', []]);
  await copy.release();
  (await copyOf(root)).write({ 'out/x': 'private' });
  expect(read('out/x')).toBe('x');
});

posix('HEAD holds the work in hand, and git in the copy reaches nothing of the project', async () => {
  const { root, write, git } = project(FILES);
  const remote = tempFolder();
  git('init', '-q', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('tag', 'v1');
  write({ 'a.txt': 'edited', 'new/c.txt': 'c' });
  rmSync(join(root, 'src/b.txt'));
  mkdirSync(join(root, 'empty'));
  const refs = git('for-each-ref');
  const copy = await copyOf(root);
  expect(copy.sh('git status --porcelain; git reset -q --hard; git clean -qfd; git rev-parse HEAD^')).toBe(
    git('rev-parse', 'HEAD'),
  );
  expect(await copy.changes()).toEqual([]);
  expect(copy.sh('git describe --tags; git branch --show-current')).toMatch(/^v1-1-g\w+\nmain\n$/);
  const head = copy.sh('git rev-parse HEAD');
  copy.sh('git commit -q --allow-empty -m more; git gc -q --prune=now; git config user.name Agent');
  expect(() => copy.sh('git push origin main')).toThrow(/does-not-push/);
  expect([await copy.resetGit(), copy.sh('git rev-parse HEAD'), git('for-each-ref')]).toEqual([
    [],
    head,
    refs,
  ]);

  copy.sh('echo x > .git/hooks/pre-commit; git config core.pager evil');
  expect(await copy.resetGit()).toEqual(['.git/config', '.git/hooks/pre-commit']);
  copy.sh('rm -rf .git');
  expect([await copy.resetGit(), copy.sh('git fsck --no-dangling; git rev-parse HEAD')]).toEqual([[], head]);
});

posix('a folder that was locked in the copy hides nothing, and can be removed', async () => {
  const { root } = project(FILES);
  const copy = await copyOf(root);
  copy.sh('mkdir locked; touch locked/x; chmod 0 locked');
  expect(await copy.changes()).toEqual(['locked/x']);
  copy.sh('chmod 0 locked .');
  await copy.release();
  expect((await copyOf(root)).sh('ls . src')).toBe('.:\na.txt\nsrc\n\nsrc:\nb.txt\n');
});
