import { chmodSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { detectTestCommand } from '../testing/detect';
import { runsFolder } from '../track/paths';
import { withOtherProjects } from './projects';
import { gatedRoot } from './root';

/** Only whether a program is there is looked at. */
beforeEach(() => {
  const names = ['go', 'python3', 'python', 'pytest'].flatMap((name) => [name, `${name}.cmd`]);
  const bin = tempFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(bin, name), 0o755);
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH);
});

const NPM = '{"scripts":{"test":"node --test"}}';

test.each([
  ['a folder of source', { 'package.json': NPM }, 'src/deep', ''],
  ['a package with tests', { 'package.json': NPM, 'web/package.json': NPM }, 'web/src', 'web'],
  ['a package without', { 'package.json': NPM, 'web/package.json': '{}' }, 'web', ''],
  ['a fixture', { 'package.json': NPM, 'test/app/package.json': NPM }, 'test/app', ''],
  ['a Django app', { 'manage.py': '', 'shop/test_cart.py': '' }, 'shop', ''],
  ['Python beside npm', { 'package.json': NPM, 'tools/test_a.py': '' }, 'tools', 'tools'],
  ['a repository without tests', {}, 'src', ''],
  ['a folder with settings', { 'package.json': NPM, 'src/gatehouse.yaml': '' }, 'src/deep', 'src'],
  ['an ignored folder', { 'package.json': NPM, '.gitignore': 'scratch\n' }, 'scratch', 'scratch'],
])('the root for %s', async (_, files, folder, expected) => {
  const { root } = project({ ...files, 'a.txt': '', [`${folder}/a.txt`]: '' });
  expect(await gatedRoot(join(root, folder))).toBe(join(root, expected));
});

test('a folder stays the root of the runs that it has', async () => {
  const folder = join(project({ 'package.json': NPM, 'src/a.js': '' }).root, 'src');
  mkdirSync(runsFolder(folder), { recursive: true });
  expect(await gatedRoot(folder)).toBe(folder);
});

test.each([
  ['x/a/', 'own', ['x/a/a.js', 'notes/a.md'], 'own'],
  [
    'x/a/',
    'own',
    ['x/b/a.js', 'x/b/src/a.js', 'x/c/a.go'],
    'own && cd "../b" && npm test && cd "../c" && go test ./...',
  ],
  ['x/a/', 'own', ['x/b/a.js', 'x/b/inner/a.js'], 'own && cd "../b" && npm test'],
  ['x/b/src/', undefined, ['x/b/src/a.js'], 'cd ".." && npm test'],
  ['', undefined, ['x/b/a.js'], 'cd "x/b" && npm test'],
  ['', undefined, ['notes/a.md'], undefined],
])('in "%s" with the command %s, a change to %j is tested by %s', (prefix, command, paths, expected) => {
  const top = tempFolder({ 'x/b/package.json': NPM, 'x/b/inner/package.json': NPM, 'x/c/go.mod': '' });
  expect(withOtherProjects(top, { prefix, command }, paths).test).toBe(expected);
});

test.each([
  [{ 'package.json': NPM, 'tests/test_a.py': '' }, 'shop/a.py', /^npm test && python3? -m pytest$/],
  [{ 'package.json': NPM, 'tests/test_a.py': '' }, 'shop/a.js', /^npm test$/],
  [{ 'package.json': NPM, 'requirements.txt': '', 'test/a.js': '' }, 'tools/a.py', /^npm test$/],
  [{ 'package.json': NPM, 'web/package.json': NPM }, 'web/a.js', /^npm test$/],
  [{ 'Cargo.toml': '', 'web/package.json': NPM }, 'web/src/a.ts', /fail-fast && cd "web" && npm test$/],
  [{ 'Cargo.toml': '', 'examples/web/package.json': NPM }, 'examples/web/a.ts', /fail-fast$/],
  [{ 'go.mod': '', 'm/go.mod': '' }, 'm/a.go', /^go test \S+ && cd "m" && go test \S+$/],
  [{ 'go.mod': '', 'm/go.mod': '', 'go.work': 'use ./m' }, 'm/a.go', /^go test \S+ \S+$/],
  [{ 'package.json': '{"scripts":{"test":"A=1 pytest"}}', 'tests/test_a.py': '' }, 'a.py', /^npm test$/],
  [{ 'package.json': NPM, 'api/pyproject.toml': '', 'api/tests/__init__.py': '' }, 'api/a.py', /^npm test$/],
  [{ Makefile: 'test:\n', 'api/go.mod': '' }, 'api/a.go', /^make test$/],
])('in %j, a change to %s is tested by %s', (files, path, expected) => {
  const top = tempFolder(files);
  expect(withOtherProjects(top, { prefix: '', command: detectTestCommand(top) }, [path]).test).toMatch(
    expected,
  );
});

test('tests whose runner is not installed are named, and not run', () => {
  const top = tempFolder({ 'web/package.json': '{"scripts":{"test":"no-such-runner"}}' });
  expect(withOtherProjects(top, { prefix: '', command: 'go test ./...' }, ['web/a.js'])).toEqual({
    test: 'go test ./...',
    unrun: ['The tests in web/ were not run: `npm test` cannot start here.'],
    unrunDependents: [],
  });
});

test('a dependent Go module within the project is tested too', () => {
  const top = tempFolder({ 'go.mod': '', 'tools/go.mod': '' });
  const { test: command } = withOtherProjects(
    top,
    { prefix: '', command: 'go test ./...' },
    ['a.go'],
    ['tools/go.mod'],
  );
  expect(command).toBe('go test ./... && cd "tools" && go test ./...');
});

test('dependent packages are tested last, and one whose runner is missing is only named', () => {
  const e2e = '{"scripts":{"test":"no-such-runner"}}';
  const top = tempFolder({ 'app/package.json': NPM, 'e2e/package.json': e2e, 'lib/package.json': NPM });
  expect(
    withOtherProjects(top, { prefix: '' }, ['lib/a.js'], ['app/package.json', 'e2e/package.json']),
  ).toEqual({
    test: 'cd "lib" && npm test && cd "../app" && npm test',
    unrun: [],
    unrunDependents: [expect.stringContaining('The tests in e2e/ were not run')],
  });
});
