import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { RUNS, perform, round } from '../../test/support/random-edits';
import { sh, treeState } from '../../test/support/tree-state';
import { meanwhile, posix } from '../../test/support/workspace';
import { Conflict } from './conflict';
import { noteUnsaved } from './editor';
import { openWorkspace } from './workspace';

const LINES = '1\n2\n3\n4\n5\n';
const undoes = { kind: 'run', label: 'run r' } as const;
const mode = process.platform === 'win32' ? 0o666 : 0o644;

async function started(files = {}) {
  const made = project({ a: LINES, b: 'b', 'd/only': 'o', '.gitignore': 'out/\n*.tmp\n', ...files });
  const workspace = await openWorkspace(made.root);
  const from = (await workspace.snapshot()).id;
  /** The change that gives these files these texts, or deletes them. */
  const changing = async (texts) => {
    const news = Object.entries<string>(texts).map(([path, text]) => ({
      path,
      content: text === null ? null : { bytes: Buffer.from(text), mode, type: 'file' as const },
    }));
    return { from, to: (await workspace.derive(from, news)).id };
  };
  return { ...made, workspace, from, changing };
}

describe('derive', () => {
  test('gives what a scan finds once the files are there, and touches nothing', async () => {
    const { workspace, root, changing, read } = await started();
    const before = treeState(root);
    const change = await changing({ d: 'was a folder', 'b/c/new': 'was a file', a: null });
    expect(treeState(root)).toEqual(before);
    await workspace.carry(change);
    expect([read('d'), read('b/c/new'), existsSync(join(root, 'a'))]).toEqual([
      'was a folder',
      'was a file',
      false,
    ]);
    expect(await workspace.changesSince(change.to)).toEqual([]);
    expect((await workspace.version(change.to, 'd')).size).toBe(12);
  });

  test.each([{ '../x': '' }, { '.git/config': '' }, { 'out/x': '' }, { n: '', 'n/x': '' }])(
    'refuses %j',
    async (texts) => {
      const { changing } = await started({ 'out/built': '' });
      await expect(changing(texts)).rejects.toMatchObject({ name: 'Refusal' });
    },
  );
});

test('`ignored` goes by the rules and the tracked files of the checkpoint', async () => {
  const { workspace, git, write } = await started({ 'kept.tmp': '', 'out/x': '' });
  git('add', '-f', 'kept.tmp');
  const { id } = await workspace.snapshot();
  write({ '.gitignore': 'a\n' });
  const paths = ['a', 'new', 'kept.tmp', 'x.tmp', 'out/x', 'd/out/deep/x', '.git/config'];
  expect([...(await workspace.ignored(id, paths))]).toEqual(paths.slice(3));
});

test('`head` tells the branch and the commit, where there are any', async () => {
  const { workspace, git } = await started();
  const now = async (each = workspace) => each.head((await each.snapshot()).id);
  const commit = git('rev-parse', 'HEAD').trim();
  expect(await now()).toEqual({ branch: 'refs/heads/main', commit });
  git('checkout', '--detach');
  expect(await now()).toEqual({ commit });
  git('checkout', '--orphan', 'new');
  expect(await now()).toEqual({ branch: 'refs/heads/new' });
  expect(await now(await openWorkspace(project({}, { git: false }).root))).toEqual({});
});

describe('merge', () => {
  test.each([
    ['edits apart', '1\n2\n3\n4\nfive\n', true, 'one\n2\n3\n4\nfive\n'],
    ['edits apart, without `lines`', '1\n2\n3\n4\nfive\n', false, undefined],
    ['edits that touch', '1\ntwo\n3\n4\n5\n', true, undefined],
    ['the same edit', 'one\n2\n3\n4\n5\n', false, 'one\n2\n3\n4\n5\n'],
    ['a binary file', '1\n2\n3\n4\n\0\n', true, undefined],
  ])('%s', async (_, theirs, lines, expected) => {
    const { workspace, changing } = await started();
    const change = await changing({ a: 'one\n2\n3\n4\n5\n', b: 'new' });
    const { id, conflicts } = await workspace.merge(change, (await changing({ a: theirs })).to, { lines });
    expect(conflicts).toEqual(expected ? [] : ['a']);
    expect(String(await workspace.read(id, 'a'))).toBe(expected ?? theirs);
    expect(String(await workspace.read(id, 'b'))).toBe('new');
  });
});

describe('carry', () => {
  test('writes only its files, leaves the index, and makes an undo point only if asked and needed', async () => {
    const { workspace, root, changing, write, read, git } = await started();
    const change = await changing({ a: 'new' });
    write({ b: 'mine' });
    git('add', 'b');
    const index = readFileSync(join(root, '.git/index'));
    const { undo } = await workspace.carry(change, { undoes, run: 'r' });
    expect([read('a'), read('b'), readFileSync(join(root, '.git/index'))]).toEqual(['new', 'mine', index]);
    expect(await workspace.carry(change, { undoes })).toEqual({ conflicts: [] });
    expect(await workspace.carry({ from: change.to, to: change.from })).toEqual({ conflicts: [] });
    expect((await workspace.list()).filter((each) => each.undoes)).toMatchObject([
      { id: undo, run: 'r', undoes },
    ]);
  });

  test.each([
    ['an edit', { a: 'mine' }, 'a'],
    ['a new file of the same name', { 'n/new': 'mine' }, 'n/new'],
    ['a file where a folder is needed', { n: 'mine' }, 'n/new'],
    ['a file in a folder that is replaced', { 'd/mine': '' }, 'd'],
    ["a database's newer journal", { 'a-wal': 'rows' }, 'a'],
  ])('is refused whole by %s, or leaves it with `partly`', async (_, mine, path) => {
    const { workspace, root, changing, write, read } = await started();
    const change = await changing({ a: 'new', b: 'new', 'n/new': '', d: '' });
    write(mine);
    const before = treeState(root);
    await expect(workspace.carry(change, { undoes })).rejects.toMatchObject({ paths: [path] });
    expect([treeState(root), (await workspace.list()).length]).toEqual([before, 2]);
    expect(await workspace.carry(change, { partly: true })).toEqual({ conflicts: [path] });
    expect([read('b'), ...Object.keys(mine).map(read)]).toEqual(['new', ...Object.values(mine)]);
  });

  test('is refused by an unsaved buffer, also one of a package below the root', async () => {
    const { workspace, root, changing } = await started();
    noteUnsaved(join(root, 'd'), ['only']);
    await expect(workspace.carry(await changing({ 'd/only': 'new' }))).rejects.toThrow(
      'unsaved changes to d/only',
    );
    noteUnsaved(join(root, 'd'), []);
  });

  test('is refused by an edit that is made while it is under way', async () => {
    const { workspace, changing, write, read } = await started();
    const change = await changing({ a: 'new', b: 'new' });
    meanwhile(() => write({ b: 'mine' }));
    await expect(workspace.carry(change, { undoes })).rejects.toMatchObject({ paths: ['b'] });
    expect([read('a'), read('b')]).toEqual([LINES, 'mine']);
  });

  test('reaches a folder that has been ignored since', async () => {
    const { workspace, changing, write, read } = await started({ '.gitignore': '' });
    const change = await changing({ 'gen/new': 'new' });
    write({ '.gitignore': 'gen/', 'gen/mine': 'mine' });
    await workspace.undo((await workspace.carry(change, { undoes })).undo);
    await workspace.carry(change);
    expect([read('gen/new'), read('gen/mine')]).toEqual(['new', 'mine']);
  });

  posix('with `lines`, keeps a newer mode (needs modes)', async () => {
    const { workspace, root, changing } = await started();
    chmodSync(join(root, 'a'), 0o755);
    await workspace.carry(await changing({ a: 'new' }), { lines: true });
    expect(sh(root, 'test -x a && cat a')).toBe('new');
  });
});

const filesOf = (state) =>
  Object.fromEntries(Object.entries<string>(state).filter(([, is]) => !is.startsWith('folder')));

posix(
  'random changes fit beside random work or are refused, and undo is exact (needs symlinks)',
  async () => {
    const seen = new Set();
    const property = fc.asyncProperty(round, round, round, async (first, theirs, mine) => {
      const { root } = project({ a0: 'start' }, { git: false });
      const workspace = await openWorkspace(root);
      const after = async (edits) => {
        for (const edit of edits) perform(root, edit);
        return {
          id: (await workspace.snapshot()).id,
          state: treeState(root),
          files: filesOf(treeState(root)),
        };
      };
      const [from, to] = [await after(first), await after(theirs)];
      const change = { from: from.id, to: to.id };
      await workspace.undo(await workspace.addUndo(change, { undoes }));
      expect(treeState(root)).toEqual(from.state);

      const onto = await after(mine.slice(0, 4));
      const merged = await workspace.merge(change, onto.id);
      const refusal = await workspace.carry(change).then(
        () => undefined,
        (error) => error,
      );
      seen.add(refusal instanceof Conflict);
      expect(refusal?.paths ?? refusal ?? []).toEqual(merged.conflicts);
      if (refusal) expect(treeState(root)).toEqual(onto.state);
      else await workspace.restore(onto.id);

      const { undo } = await workspace.carry(change, { partly: true, undoes });
      const now = filesOf(treeState(root));
      for (const path of Object.keys({ ...from.files, ...to.files, ...onto.files, ...now })) {
        const isTaken =
          from.files[path] !== to.files[path] &&
          !merged.conflicts.includes(Buffer.from(path, 'latin1').toString());
        expect(now[path]).toBe((isTaken ? to : onto).files[path]);
        if (isTaken) expect([from.files[path], to.files[path]]).toContain(onto.files[path]);
      }
      expect(await workspace.changesSince(merged.id)).toEqual([]);
      const carried = treeState(root);
      const undone = undo && (await workspace.undo(undo));
      expect(treeState(root)).toEqual(onto.state);
      if (undone) await workspace.undo(undone.undo);
      expect(treeState(root)).toEqual(carried);
    });
    await fc.assert(property, { seed: 22, numRuns: 2 * RUNS });
    expect(seen.size).toBe(2);
  },
);
