import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copyOf, file } from '../../test/support/copy';
import { project, tempFolder, writeFiles } from '../../test/support/project';
import { posix } from '../../test/support/workspace';
import { PathMap } from './path-map';

posix.for([
  ['/work/app', '/copy'],
  ['cc -I/work/app/include "/work/app";/work/app/b:/work/app.', 'cc -I/copy/include "/copy";/copy/b:/copy.'],
  ['file:///work/app/a.js \u001b[31m/work/app/a', 'file:///copy/a.js \u001b[31m/copy/a'],
  ['/work/app2 /work/app-b /work/app.old /old/work/app ./work/app https://host/work/app', undefined],
])('maps the mentions in %j', ([text, mapped]) => {
  expect(new PathMap([['/work/app', '/copy']]).text(text)).toBe(mapped ?? text);
});

posix('maps a path with spaces and accents, in a URL too, and keeps other bytes', () => {
  const bytes = (text) => Buffer.concat([Buffer.of(0xff), Buffer.from(text)]);
  const mapped = new PathMap([['/w/é (1)', '/c/é (1)']]).bytes(bytes(' /w/é (1)/a file:///w/%C3%A9%20(1)'));
  expect(mapped).toEqual(bytes(' /c/é (1)/a file:///c/%C3%A9%20(1)'));
});

test('the environment names the copy, and no repository', async () => {
  const { root } = project();
  const copy = await copyOf(root);
  const env = copy.env({ GOWORK: join(root, 'go.work'), GIT_DIR: '/x', GIT_INDEX_FILE: '/x', KEPT: 'as is' });
  expect(env).toEqual({
    GOWORK: join(copy.top, 'go.work'),
    KEPT: 'as is',
    GIT_CEILING_DIRECTORIES: expect.any(String),
  });
});

test("Cargo's folder is the copy's own when it lies outside the project", async () => {
  const { root, home } = project();
  vi.stubEnv('CARGO_TARGET_DIR', tempFolder());
  expect((await copyOf(root)).env(process.env).CARGO_TARGET_DIR).toContain(home);
});

test('text files name the copy, and git finds nothing changed there', async () => {
  const { root, write, git } = project();
  write({ 'notes.txt': root });
  git('add', '.');
  git('commit', '-qm', 'Notes');
  utimesSync(join(root, '.git/index'), 2 ** 31, 2 ** 31);
  write({
    'b/CMakeCache.txt': root,
    'b/build.ninja': `${root} `.padEnd(2 << 20),
    'b/a.o': `\0${root}`,
  });
  const copy = await copyOf(root);
  const read = (path) => copy.read(path).trim();
  expect(['notes.txt', 'b/CMakeCache.txt', 'b/build.ninja', 'b/a.o'].map(read)).toEqual([
    copy.top,
    copy.top,
    copy.top,
    `\0${root}`,
  ]);
  expect(execFileSync('git', ['show', 'HEAD:notes.txt'], { cwd: copy.top, encoding: 'utf8' })).toBe(copy.top);
});

test("no spelling of the copy's path, or of a folder beside it, goes back to the project", async () => {
  const { root } = project();
  const copy = await copyOf(root);
  const naming = (top) => `${top}-old \${HOST}${top} ${join(top, '../other')}`;
  expect(String(copy.contentInProject(Buffer.from(naming(copy.top))))).toBe(naming(root));
  expect(copy.toCopy(`sqlite:///${root}/db`)).toBe(`sqlite:///${copy.top}/db`);
});

test('sources are newer than what the user has built since the copy was made', async () => {
  const { root, write } = project({ '.gitignore': '*.o\n', 'a.c': '', 'b.c': '' });
  await (await copyOf(root)).release();
  write({ 'a.o': `\0${root}` });
  const copy = await copyOf(root);
  const timeOf = (path) => statSync(join(copy.top, path)).mtimeMs;
  expect(timeOf('a.c')).toBeGreaterThan(timeOf('a.o'));
  expect([timeOf('b.c'), await copy.changes()]).toEqual([timeOf('a.c'), []]);
});

test('two versions of a Python file never share a size and a second', async () => {
  const copy = await copyOf(project({ 'a.py': 'x = 1' }).root);
  const seconds = new Set();
  for (const text of ['x = 2', 'x = 3', 'x = 4']) {
    await copy.put([file('a.py', text)]);
    seconds.add(Math.floor(statSync(join(copy.top, 'a.py')).mtimeMs / 1000));
  }
  expect(seconds.size).toBe(3);
});

posix('an outside Python environment is copied, and what is written there is a change', async () => {
  const { root } = project({ 'src/app.py': '' });
  const pth = 'lib/python3.11/site-packages/app.pth';
  const venv = tempFolder({ 'pyvenv.cfg': '', [pth]: `${root}/src\n` });
  vi.stubEnv('VIRTUAL_ENV', venv);
  const copy = await copyOf(root);
  expect(copy.sh(`cat "$VIRTUAL_ENV/${pth}"; echo hack > "$VIRTUAL_ENV/${pth}"`)).toBe(`${copy.top}/src\n`);
  const changes = await copy.changes();
  expect(changes).toEqual([expect.stringMatching(/^\.\.\/.*app\.pth$/)]);
  await copy.revert(changes);
  expect([copy.read(changes[0]), readFileSync(join(venv, pth), 'utf8')]).toEqual([
    `${copy.top}/src\n`,
    `${root}/src\n`,
  ]);
  writeFiles(venv, { big: Buffer.alloc(2 << 20) });
  await expect(copyOf(root, { quotaMb: 1 })).rejects.toThrow(/test_in_place/);
  expect((await copyOf(root, { quotaMb: 1, inPlace: true })).env(process.env).VIRTUAL_ENV).toBe(venv);
});

posix('sockets and pipes are passed over', async () => {
  const { root } = project({ 'a.txt': 'a' });
  const server = createServer().listen(join(root, 'dev.sock'));
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const copy = await copyOf(root);
  expect([copy.sh('ls; mkfifo other'), copy.warnings, await copy.changes()]).toEqual(['a.txt\n', [], []]);
});

posix('empty folders that came or went are put back on request', async () => {
  const { root } = project({ 'a.txt': 'a' });
  mkdirSync(join(root, 'logs'));
  const copy = await copyOf(root);
  copy.sh('mkdir from-setup');
  await copy.changes();
  copy.sh('rmdir logs; mkdir -p new/deep full; touch full/x');
  await copy.changes();
  copy.revertFolders();
  expect(copy.sh('ls')).toBe('a.txt\nfrom-setup\nfull\nlogs\n');
});

test("Python's launchers and compiled files never lead to the project", async () => {
  const { root, write } = project({ '.gitignore': '.venv\n' });
  const launcher = (top) => `MZ\0#!${join(top, '.venv', 'python.exe')}\r\nPK\x03\x04rest`;
  const compiled = (name, more) => ({
    [`.venv/__pycache__/${name}.cpython-311.pyc`]: `\0${join(root, '.venv', `${name}.py`)}\0${more}`,
  });
  write({
    '.venv/Scripts/pytest.exe': launcher(root),
    ...compiled('plain', ''),
    ...compiled('finder', root),
  });
  const copy = await copyOf(root);
  expect(copy.read('.venv/Scripts/pytest.exe')).toBe(launcher(copy.top));
  expect(readdirSync(join(copy.top, '.venv/__pycache__'))).toEqual(['plain.cpython-311.pyc']);
});

test('a database comes with its journal, and a file that is only named like one is left alone', async () => {
  const { root } = project({
    'a.db': 'SQLite format 3\0',
    'a.db-wal': 'rows',
    'a.db-shm': '',
    b: '',
    'b-wal': '',
    'b-shm': '',
  });
  expect(['a.db-wal', 'a.db-shm', 'b-shm'].map((await copyOf(root)).has)).toEqual([true, false, true]);
});

test('a build folder that git tracks is refused, since it would build the original', async () => {
  const { root, write, git } = project({ '.gitignore': 'build/\n' });
  write({ 'build/CMakeCache.txt': `CMAKE_HOME_DIRECTORY:INTERNAL=${root}\n` });
  git('add', '-f', 'build');
  await (await copyOf(root, { inPlace: true })).release();
  await expect(copyOf(root)).rejects.toThrow(/^build\/CMakeCache\.txt holds .*test_in_place/);
  git('rm', '-qr', '--cached', 'build');
  const copy = await copyOf(root);
  expect(copy.read('build/CMakeCache.txt')).toContain(copy.top);
});

posix('an environment that a `.venv` file names is copied and activated', async () => {
  const venv = tempFolder({ 'pyvenv.cfg': '' });
  const { root, home } = project({ Pipfile: '', '.venv': `${venv}\n` });
  vi.stubEnv('VIRTUAL_ENV', undefined);
  expect((await copyOf(root)).env(process.env).VIRTUAL_ENV).toContain(home);
});
