import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { RUNS } from '../../test/support/random-edits';
import { treeState } from '../../test/support/tree-state';
import { openWorkspace } from './workspace';

const LARGE = 'x'.repeat(2 << 20);

async function started(files = {}) {
  const made = project({
    a: '1\n2\n3\n4\n5\n',
    b: 'b',
    '.gitignore': 'local/*\n!local/.keep\n*.db*\n*.log\n',
    ...files,
  });
  const workspace = await openWorkspace(made.root);
  const id = (await workspace.snapshot()).id;
  /** The undo point of a turn in which an agent does this. */
  const turn = async (work) => {
    const from = (await workspace.snapshot()).id;
    work();
    const to = (await workspace.snapshot()).id;
    return workspace.addUndo({ from, to }, { undoes: { kind: 'turn', label: 'a turn' } });
  };
  const has = (path) => existsSync(join(made.root, path));
  return { ...made, workspace, id, turn, has, staged: () => made.git('diff', '--cached', '--name-only') };
}

describe('undo', () => {
  test('keeps later edits and later files, and can be taken back any number of times', async () => {
    const { workspace, turn, write, read, has } = await started();
    const point = await turn(() => write({ a: 'one\n2\n3\n4\n5\n', 'new/theirs': '' }));
    write({ a: 'one\n2\n3\n4\nfive\n', b: 'mine', 'new/mine': '' });
    const isTakenBack = async () => (await workspace.list()).find(({ id }) => id === point).takenBack;

    const { undo } = await workspace.undo(point);
    expect([read('a'), read('b'), has('new/theirs'), has('new/mine')]).toEqual([
      '1\n2\n3\n4\nfive\n',
      'mine',
      false,
      true,
    ]);
    await expect(workspace.undo(point)).rejects.toThrow('Already undone: a turn.');
    const redone = await workspace.undo(undo);
    expect([redone.undoes.label, read('a'), await isTakenBack()]).toEqual([
      'undoing a turn',
      'one\n2\n3\n4\nfive\n',
      false,
    ]);
    const again = await workspace.undo(redone.undo);
    expect([again.undoes.label, has('new/theirs'), await isTakenBack()]).toEqual([
      'redoing a turn',
      false,
      true,
    ]);
  });

  test('is refused whole where a later edit touches it', async () => {
    const { workspace, root, turn, write } = await started();
    const point = await turn(() => write({ a: 'one\n', b: 'theirs', new: 'theirs' }));
    write({ a: 'ONE\n', new: 'mine' });
    const before = treeState(root);
    await expect(workspace.undo(point)).rejects.toMatchObject({ paths: ['a', 'new'] });
    expect(treeState(root)).toEqual(before);
  });

  test('of what was taken out by hand leaves no point, and counts as done until it returns', async () => {
    const { workspace, turn, write } = await started();
    const point = await turn(() => write({ b: 'theirs' }));
    write({ b: 'b' });
    expect(await workspace.undo(point)).toMatchObject({ undo: undefined, changes: [] });
    expect((await workspace.list()).filter(({ undoes }) => undoes)).toMatchObject([{ takenBack: true }]);
    write({ b: 'theirs' });
    expect((await workspace.undo(point)).changes).toHaveLength(1);
  });

  test('puts the staging area back only if nothing has changed it since, and HEAD stayed', async () => {
    const { workspace, turn, write, git, staged } = await started();
    const stage = (path) => (write({ [path]: 'new' }), git('add', path));
    const { undo, staging } = await workspace.undo(await turn(() => stage('b')));
    expect([staging, staged()]).toEqual(['restored', '']);
    const redone = await workspace.undo(undo);
    expect(staged()).toBe('b\n');
    stage('mine');
    await workspace.undo(redone.undo);
    expect(staged()).toBe('b\nmine\n');
    await workspace.undo(await turn(() => (stage('a'), git('commit', '-qm', 'Theirs'))));
    expect(staged()).toBe('');
  });

  test('of a restore brings back files and staging area, and a restore of nothing is no point', async () => {
    const { workspace, id, write, read, git, staged } = await started();
    expect((await workspace.restore(id)).undo).toBeUndefined();
    write({ b: 'staged' });
    git('add', 'b');
    const { undo } = await workspace.restore(id);
    write({ later: 'later' });
    await workspace.undo(undo);
    expect([read('b'), read('later'), staged()]).toEqual(['staged', 'later', 'b\n']);
  });

  test('outlives a prune of everything else, and `replacing` drops a point', async () => {
    const { workspace, id, turn, write, read } = await started();
    const first = await turn(() => write({ b: 'first' }));
    write({ a: 'one\n2\n3\n4\n5\n' });
    const change = { from: id, to: (await workspace.snapshot()).id };
    const point = await workspace.addUndo(change, {
      undoes: { kind: 'turn', label: 'both' },
      replacing: first,
    });
    write({ a: 'one\n2\n3\n4\nfive\n' });
    await workspace.snapshot();
    await workspace.prune({ all: true });
    expect((await workspace.list()).map((each) => each.id)).toEqual([point]);
    await workspace.undo(point);
    expect([read('a'), read('b')]).toEqual(['1\n2\n3\n4\nfive\n', 'b']);
  });

  test("of a turn leaves databases, logs, a rewritten cache and a cache's own ignore rule", async () => {
    const { workspace, turn, write, read, git } = await started({ 'dev.db': 'old', 'local/.keep': '' });
    const theirs = { 'dev.db': 'rows', 'dev.db-wal': 'rows', 'dev.log': 'lines', 'local/cache': 'theirs' };
    const point = await turn(() =>
      write({ ...theirs, b: 'theirs', '.cache/.gitignore': '*', '.cache/v/x': '' }),
    );
    write({ 'local/cache': 'again' });
    expect((await workspace.undo(point)).left).toEqual(['.cache/v/', 'dev.db', 'dev.log', 'local/cache']);
    expect(Object.keys(theirs).map(read)).toEqual(['rows', 'rows', 'lines', 'again']);
    expect(git('status', '--porcelain')).toBe('');
  });

  test('random turns on lines of their own are taken back in any order', async () => {
    const turns = fc.uniqueArray(fc.nat(7), { minLength: 2, maxLength: 4 });
    const orders = turns.chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: 1 })),
    );
    const property = fc.asyncProperty(orders, fc.constantFrom('\n', '\r\n'), async ([made, undone], end) => {
      const textOf = (edited) =>
        Array.from(
          { length: 8 },
          (_, at) => `${at}${edited.includes(at) ? `!${end}more ${at}` : ''}${end}-${at}`,
        ).join(end);
      const { workspace, turn, write, read } = await started({ a: textOf([]) });
      const points = new Map();
      for (const at of made) points.set(at, await turn(() => write({ a: textOf([...points.keys(), at]) })));
      for (const at of undone) {
        await workspace.undo(points.get(at));
        points.delete(at);
        expect(read('a')).toBe(textOf([...points.keys()]));
      }
    });
    await fc.assert(property, { seed: 23, numRuns: Math.ceil(RUNS / 2) });
  });
});

describe('a restore', () => {
  test.each([
    ['dev.db', { 'dev.db': 'rows' }],
    ['dev.db', { 'dev.db': LARGE }],
    ['dev.db', { 'dev.db-wal': 'rows' }],
    ['new.db', { 'new.db': 'rows', 'new.db-journal': 'rows' }],
    ['dev.log', { 'dev.log': 'lines' }],
    ['local/store', { 'local/store': 'SQLite format 3\0rows' }],
    ['local/', { 'local/CURRENT': '', 'local/LOCK': '', 'local/1.ldb': 'rows' }],
    ['kept.sqlite', { 'kept.sqlite': 'rows', '.gitignore': '*.db*\n*.log\n*-wal', 'kept.sqlite-wal': LARGE }],
    ['data/app.sqlite', { '.gitignore': '*.db*\n*.log\ndata/', 'data/app.sqlite': 'rows' }],
  ])('leaves %s, and says so (%#)', async (name, newer) => {
    const files = { 'dev.db': 'old', 'dev.log': 'old', 'local/.keep': '', 'kept.sqlite': 'old' };
    const { workspace, id, write, read } = await started(files);
    write({ ...newer, b: 'newer' });
    expect((await workspace.restore(id)).spared).toEqual([name]);
    const data = Object.entries(newer).filter(([path]) => path !== '.gitignore');
    expect([read('b'), ...data.map(([path]) => read(path))]).toEqual(['b', ...data.map(([, text]) => text)]);
  });

  test('never brings back the journal of a database that it does not cover, even by name', async () => {
    const { workspace, root, id, has } = await started({ 'dev.db': LARGE, 'dev.db-wal': 'old' });
    rmSync(join(root, 'dev.db-wal'));
    for (const paths of [undefined, ['dev.db-wal']])
      expect([(await workspace.restore(id, { paths })).spared, has('dev.db-wal')]).toEqual([
        ['dev.db'],
        false,
      ]);
  });

  test('brings back a database whole when it is named, tracked or gone', async () => {
    const files = { 'dev.db': 'old', 'gone.db': 'old', 'kept.sqlite': 'old', '.gitignore': '*.db\n*-wal' };
    const { workspace, root, id, write, read, has } = await started(files);
    write({ 'dev.db': LARGE, 'dev.db-wal': 'rows', 'kept.sqlite': 'rows', 'kept.sqlite-wal': 'rows' });
    rmSync(join(root, 'gone.db'));
    await workspace.restore(id);
    expect([read('gone.db'), read('kept.sqlite'), has('kept.sqlite-wal')]).toEqual(['old', 'old', false]);
    const { undo } = await workspace.restore(id, { paths: ['dev.db'] });
    expect([read('dev.db'), has('dev.db-wal')]).toEqual(['old', false]);
    await workspace.undo(undo);
    expect([read('dev.db').length, read('dev.db-wal')]).toEqual([LARGE.length, 'rows']);
  });
});
