// Runs that release 0.1.0 left waiting or interrupted, with its store and the project as it left them.
import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectHome } from '../../core/home';
import { gatehouse } from '../support/cli';
import { add, resultOf } from '../support/loop';
import { project, writeFiles } from '../support/project';

const LEFT = JSON.parse(readFileSync('test/fixtures/open-runs-1.json', 'utf8'));

const LONG_AGO = new Date('2026-01-01');

function left(how) {
  const { run, files, stored } = LEFT[how];
  const it = project(files, { git: false });
  const bytes = Object.entries(stored).map(([path, base64]) => [
    path,
    Buffer.from(base64 as string, 'base64'),
  ]);
  writeFiles(projectHome(it.root), { ...Object.fromEntries(bytes), [`claims/00000000-1-1-${run}`]: '' });
  const claim = join(projectHome(it.root), `claims/00000000-1-1-${run}`);
  const written = [claim, ...Object.keys(files).map((path) => join(it.root, path))];
  for (const file of written) utimesSync(file, LONG_AGO, LONG_AGO);
  const cli = async (command, ...args) =>
    resultOf(await gatehouse(it.root, [command, run, ...args, '--json']));
  return { ...it, cli };
}

test('a waiting run is approved, and is still unverified', async () => {
  const it = left('waiting');
  it.write({ 'notes.md': 'mine' });
  expect([(await it.cli('review', 'approve')).exitCode, it.read('add.js')]).toEqual([0, add('b + a')]);
  expect((await it.cli('report')).end.caveats).toEqual([expect.stringMatching(/^Unverified. No test fails/)]);
});

test('a change that was given to a person to edit is judged as they left it', async () => {
  const it = left('editing');
  it.write({ 'add.js': add('(a + b)') });
  const { end } = await it.cli('resume');
  expect([end.outcome, it.read('add.js')]).toEqual(['waiting', add('(a + b)')]);
  expect((await it.cli('review', 'approve')).end.files).toMatchObject([{ path: 'add.js' }]);
});

test("an interrupted run is rolled back, and the user's later work stays", async () => {
  const it = left('interrupted');
  it.write({ 'notes.md': 'mine' });
  expect((await it.cli('review', 'stop')).end.outcome).toBe('stopped');
  expect([it.read('add.js'), it.read('notes.md')]).toEqual([add('a - b'), 'mine']);
});
