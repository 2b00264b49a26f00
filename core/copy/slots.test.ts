import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyOf } from '../../test/support/copy';
import { project, tempFolder } from '../../test/support/project';
import { Inventory } from './inventory';
import { pruneCopies } from './slots';
import { readState } from './state';

const megabytes = (count) => Buffer.alloc(count << 20);

test('an ignored folder that is too large is named and left out, and comes in once it fits', async () => {
  const { root, write } = project({ '.gitignore': 'data/\nout/\n' });
  write({ 'data/deep/big': megabytes(3), 'out/small': 'x' });
  for (const quotaMb of [2, 2, 10, 2]) {
    const copy = await copyOf(root, { quotaMb });
    const warnings = quotaMb === 2 ? [expect.stringMatching(/^data \(3 MB\) is too large.*`share`/)] : [];
    expect([copy.warnings, copy.has('data/deep/big'), copy.has('out/small')]).toEqual([
      warnings,
      quotaMb === 10,
      true,
    ]);
    expect(await copy.changes()).toEqual([]);
    await copy.release();
  }
});

test('sources that pass the quota are refused', async () => {
  await expect(copyOf(project({ big: megabytes(3) }).root, { quotaMb: 2 })).rejects.toThrow(
    /limits\.copies_mb/,
  );
});

test('the longest unused copy makes room, and one in use never does', async () => {
  project();
  const open = () => copyOf(tempFolder({ big: megabytes(2) }), { quotaMb: 5 });
  const [held, idle] = [await open(), await open()];
  await idle.release();
  expect(idle.has('big')).toBe(true);
  const next = await open();
  expect([held, idle, next].map((copy) => copy.has('big'))).toEqual([true, false, true]);
});

test('copies go with their project, or when asked, and what they link to stays', async () => {
  const { root, read } = project({ 'data/d.txt': 'd' });
  const gone = tempFolder({ a: 'a' });
  const copies = [await copyOf(root, { share: ['data'] }), await copyOf(gone)];
  for (const copy of copies) await copy.release();
  rmSync(gone, { recursive: true });
  await pruneCopies();
  expect(copies.map(({ top }) => existsSync(top))).toEqual([true, false]);
  await pruneCopies({ allOf: join(root, 'data') });
  expect([existsSync(copies[0].top), read('data/d.txt')]).toEqual([false, 'd']);
});

test('a killed process frees its copy, and nothing that it did there remains', async () => {
  const { root } = project({ 'a.txt': 'a' });
  const script = `require('./core/copy/copy').openCopy(${JSON.stringify({ top: root, root, share: [], quotaMb: 9 })})
    .then(async (copy) => {
      for (const path of ['a.txt', 'new.txt', '../above.txt']) require('fs').writeFileSync(copy.top + '/' + path, 'x');
      await copy.accept(['a.txt', 'new.txt']);
      process.stdout.write(copy.top);
      setInterval(() => {}, 1000);
    })`;
  const child = spawn(process.execPath, ['-r', 'tsx/cjs', '-e', script], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [top] = await once(child.stdout, 'data');
  expect((await copyOf(root)).top).not.toBe(String(top));
  child.kill('SIGKILL');
  await once(child, 'exit');
  const copy = await copyOf(root);
  expect([copy.top, copy.read('a.txt'), copy.has('new.txt'), copy.has('../above.txt')]).toEqual([
    String(top),
    'a',
    false,
    false,
  ]);
});

test('a copy whose notes are damaged or of another version is made anew', async () => {
  const { root, home } = project({ 'a.txt': 'a' });
  for (const notes of ['{"vers', '{"version":2}']) {
    const copy = await copyOf(root);
    expect([copy.read('a.txt'), copy.has('left.txt')]).toEqual(['a', false]);
    copy.write({ 'left.txt': '' });
    await copy.release();
    const slot = readdirSync(join(home, 'copies')).find((name) => name.endsWith('-1'));
    writeFileSync(join(home, 'copies', slot, 'state', 'state.json'), notes);
  }
  expect((await copyOf(root)).has('left.txt')).toBe(false);
});

test('notes of format 1 are read', () => {
  const folder = tempFolder({ 'state.json': readFileSync('test/fixtures/copy-state-1.json') });
  const inventory = new Inventory(folder, folder, true, readState(folder).replicas[0].copy);
  expect([...inventory.files()]).toEqual(['a.txt', 'src/b.txt']);
  expect([[...inventory.folders.keys()], inventory.weight((size) => size)]).toEqual([['', 'src'], 4]);
});
