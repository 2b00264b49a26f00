import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { treeState } from '../../test/support/tree-state';
import { meanwhile, pathsOf, posix, started } from '../../test/support/workspace';
import { projectHome } from '../home';
import { claim, liveRuns } from './claim';
import { noteUnsaved } from './editor';
import { openWorkspace } from './workspace';

describe('git', () => {
  test('a moved HEAD refuses a restore that is not forced, and leaves no undo behind', async () => {
    const { workspace, id, write, git, read } = await started();
    write({ 'a.txt': 'x' });
    git('commit', '-qam', 'Change');
    await expect(workspace.restore(id)).rejects.toThrow(/HEAD has moved/);
    expect([read('a.txt'), (await workspace.list()).length]).toEqual(['x', 1]);
  });

  test('neither `git status` nor `git gc` is a change', async () => {
    const { workspace, id, write, git } = await started();
    write({ 'a.txt': 'a' });
    git('status');
    git('gc', '-q');
    expect(await workspace.restore(id)).toMatchObject({ undo: undefined, staging: 'unchanged' });
  });

  test("someone else's index.lock is never removed", async () => {
    const { workspace, id, write, git, read } = await started();
    write({ 'a.txt': 'x' });
    git('add', '-A');
    write({ '.git/index.lock': 'theirs' });
    await expect(workspace.restore(id)).rejects.toThrow(/index\.lock exists/);
    expect((await workspace.restore(id, { force: true })).staging).toBe('locked');
    expect([read('a.txt'), read('.git/index.lock')]).toEqual(['a', 'theirs']);
  });

  test('in a subfolder, siblings and their staging are left alone', async () => {
    const { root, write, git } = project({ 'app/x': '1', 'app-b/x': '1', 'app0/x': '1' });
    const workspace = await openWorkspace(join(root, 'app'));
    const { id } = await workspace.snapshot();
    write({ 'app/x': '2', 'app/new': '2', 'app-b/x': '2', 'app0/x': '2' });
    git('add', '-A');
    await workspace.restore(id);
    expect(git('status', '--porcelain')).toBe('M  app-b/x\nM  app0/x\n');
  });

  posix(
    "no command from the repository's config runs, and a hook's variables mislead nothing (needs sh)",
    async () => {
      const { root, write, git, read } = project({
        'a.txt': 'a',
        '.gitattributes': '* filter=spy diff=spy\n',
      });
      const other = project({ 'other.txt': 'o' });
      const spy = join(tempFolder(), 'spy');
      writeFileSync(spy, `#!/bin/sh\ntouch "${spy}.ran"\n`, { mode: 0o755 });
      for (const hook of ['post-index-change', 'reference-transaction'])
        symlinkSync(spy, join(root, '.git/hooks', hook));
      for (const key of [
        'core.fsmonitor',
        'filter.spy.clean',
        'filter.spy.smudge',
        'diff.spy.textconv',
        'core.pager',
      ])
        git('config', key, spy);
      vi.stubEnv('GATEHOUSE_HOME', tempFolder());
      const hookVariables = {
        GIT_DIR: join(other.root, '.git'),
        GIT_INDEX_FILE: join(other.root, '.git/index'),
        GIT_WORK_TREE: other.root,
      };
      for (const [name, value] of Object.entries(hookVariables)) vi.stubEnv(name, value);
      const untouched = treeState(join(other.root, '.git'));
      try {
        const workspace = await openWorkspace(root);
        const { id } = await workspace.snapshot();
        write({ 'a.txt': 'x' });
        rmSync(join(root, '.git/index'));
        expect((await workspace.restore(id)).staging).toBe('restored');
      } finally {
        for (const name of Object.keys(hookVariables)) vi.stubEnv(name, undefined);
      }
      expect([read('a.txt'), existsSync(`${spy}.ran`)]).toEqual(['a', false]);
      expect(treeState(join(other.root, '.git'))).toEqual(untouched);
    },
  );

  posix('a `git` in the project is not run, though PATH names the working folder (needs sh)', async () => {
    const { root, write } = project({ 'a.txt': 'a' });
    writeFileSync(join(root, 'git'), `#!/bin/sh\n: > "${root}/ran"\n`, { mode: 0o755 });
    const { PATH } = process.env;
    onTestFinished(() => void vi.stubEnv('PATH', PATH));
    vi.stubEnv('PATH', `.::${PATH}`);
    const workspace = await openWorkspace(root);
    const { id } = await workspace.snapshot();
    write({ '.git/index': '' });
    expect([existsSync(join(root, 'ran')), (await workspace.restore(id)).staging]).toEqual([
      false,
      'restored',
    ]);
  });

  test("one repository's staging area is never put into another", async () => {
    const { root, git } = project({ 'app/x': '1', top: '1' });
    const workspace = await openWorkspace(join(root, 'app'));
    const outer = await workspace.snapshot();
    git('init', '-q', 'app');
    git('-C', 'app', 'add', 'x');
    const inner = await workspace.snapshot();
    await workspace.restore(outer.id, { force: true });
    expect(git('-C', 'app', 'ls-files')).toBe('x\n');
    rmSync(join(root, 'app/.git'), { recursive: true });
    await workspace.restore(inner.id, { force: true });
    expect(git('ls-files')).toBe('app/x\ntop\n');
  });

  test('a clean file is not copied', async () => {
    const { root, write, git } = project();
    write({ 'a.txt': 'not copied' });
    await sleep(40);
    git('add', '-A');
    await (await openWorkspace(root)).snapshot();
    const hash = git('rev-parse', ':a.txt').trim();
    expect(existsSync(join(projectHome(root), 'store/blobs', hash.slice(0, 2), hash.slice(2)))).toBe(false);
  });
});

describe('a restore', () => {
  test('of chosen files and folders leaves the rest, and the staging area', async () => {
    const { workspace, id, root, write, git } = await started({ 'd/e/f': 'f' });
    write({ 'a.txt': 'x', 'b.txt': 'x', 'n/m': 'x' });
    rmSync(join(root, 'd'), { recursive: true });
    git('add', 'a.txt');
    await workspace.restore(id, { paths: ['a.txt', 'd/e/f', 'n/'] });
    expect(git('status', '--porcelain')).toBe('MM a.txt\n M b.txt\n');
    await expect(workspace.restore(id, { paths: ['nope'] })).rejects.toThrow('There is no nope');
  });

  test('saves an edit that is made while it is under way', async () => {
    const { workspace, id, write, read } = await started();
    write({ 'a.txt': 'earlier' });
    meanwhile(() => write({ 'a.txt': 'latest' }));
    const { undo } = await workspace.restore(id);
    expect([read('a.txt'), String(await workspace.read(undo, 'a.txt'))]).toEqual(['a', 'latest']);
  });

  posix('never writes through a folder that has just become a link (needs symlinks)', async () => {
    const { workspace, id, root, write, read } = await started({ 'd/f': '1' });
    write({ 'd/f': '2' });
    const outside = tempFolder({ f: '2' });
    const untouched = treeState(outside);
    meanwhile(() => {
      rmSync(join(root, 'd'), { recursive: true });
      symlinkSync(outside, join(root, 'd'));
    });
    await workspace.restore(id);
    expect([read('d/f'), treeState(outside)]).toEqual(['1', untouched]);
  });

  test('skips a file with unsaved changes in an editor', async () => {
    const { workspace, id, root, write, read } = await started();
    write({ 'a.txt': 'x', 'b.txt': 'x', 'new/n': 'x' });
    noteUnsaved(root, ['a.txt', 'new/n']);
    expect((await workspace.restore(id)).unsaved).toEqual(['a.txt', 'new/n']);
    expect([read('a.txt'), read('b.txt'), read('new/n')]).toEqual(['x', 'b', 'x']);
    noteUnsaved(root, []);
    expect(pathsOf((await workspace.restore(id)).changes)).toEqual(['a.txt', 'new/n']);
  });

  test('from a damaged store changes nothing', async () => {
    const { workspace, id, root, write } = await started({}, { git: false });
    write({ 'a.txt': 'x', 'b.txt': 'x' });
    const { hash } = (await workspace.changesSince(id))[1].before;
    writeFileSync(join(projectHome(root), 'store/blobs', hash.slice(0, 2), hash.slice(2)), 'B');
    const before = treeState(root);
    await expect(workspace.restore(id)).rejects.toThrow(/store is damaged/);
    expect(treeState(root)).toEqual(before);
  });
});

describe('sharing a workspace', () => {
  test('runs go on side by side, each in one process', async () => {
    const { root } = await started();
    const releases = [await claim(root, 'first'), await claim(root, 'second')];
    expect(liveRuns(root)).toEqual(new Set(['first', 'second']));
    await expect(claim(root, 'first')).rejects.toThrow(`Run first is going on in process ${process.pid}`);
    for (const release of releases) release();
    expect(liveRuns(root).size).toBe(0);
  });

  posix('the store is private (needs modes)', async () => {
    const { root, home } = await started();
    chmodSync(home, 0o755);
    expect(statSync(projectHome(root)).mode & 0o777).toBe(0o700);
    expect(readdirSync(root).sort()).toEqual(['.git', 'a.txt', 'b.txt']);
  });
});
