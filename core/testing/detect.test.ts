import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { detectTestCommand } from './detect';

const script = (text) => JSON.stringify({ scripts: { test: text } });

test.each([
  [{ 'package.json': script('vitest') }, /^npm test$/],
  [{ 'package.json': `\ufeff${script('jest')}\r\n` }, /^npm test$/],
  [
    { 'package.json': script('echo "Error: no test specified" && exit 1'), 'go.mod': '' },
    /^go test \.\/\.\.\.$/,
  ],
  [{ 'Cargo.toml': '', 'tests/a.rs': '' }, /^cargo test/],
  [{ 'Cargo.toml': '[package]\r\n[workspace]\r\nmembers = ["a"]' }, /^cargo test --workspace /],
  [{ 'Cargo.toml': '[workspace]\ndefault-members = ["a"]' }, /^cargo test --no-fail-fast$/],
  [
    {
      'go.work': 'use (\r\n\t.\r\n\t./a // ./b\r\n\t../c\r\n)',
      'go.mod': '',
      'a/go.mod': '',
      'b/go.mod': '',
    },
    'go test ./... ./a/...',
  ],
  [{ 'go.work': 'use ./a\nuse "b/"\n', 'a/go.mod': '', 'b/go.mod': '' }, 'go test ./a/... ./b/...'],
  [{ 'pom.xml': '' }, /^mvn .*test$/],
  [{ 'pom.xml': '', mvnw: '' }, /^\..mvnw .*test$/],
  [{ 'tests/test_shop.py': '' }, /^python3? -m pytest$/],
  [{ 'pytest.ini': '', '.venv/bin/python': '', '.venv/Scripts/python.exe': '' }, /^\.venv.* -m pytest$/],
  [
    { 'tests/test_a.py': '', '.venv/bin/python': '', '.venv/Scripts/python.exe': '', Makefile: 'test:\n' },
    /^make test$/,
  ],
  [{ 'manage.py': '' }, /manage\.py test$/],
  [{ Makefile: 'all:\n\ntest: all\n' }, /^make test$/],
  [{ 'tox.ini': '[testenv]\ncommands = python check.py\n' }, /^tox -e py$/],
  [{ 'noxfile.py': 'def lint(s): pass\ndef tests(s): pass\n' }, /^nox .*-s tests$/],
])('%j', (files, command) => {
  expect(detectTestCommand(tempFolder(files))).toMatch(command);
});

test.each([[{}], [{ 'package.json': '[' }], [{ 'package.json': 'null', 'tests/notes.md': '' }]])(
  'finds none in %j',
  (files) => expect(detectTestCommand(tempFolder(files))).toBeUndefined(),
);
