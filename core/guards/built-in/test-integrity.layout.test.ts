// Changes to a repository's layout: new packages, moved folders, and settings that move to another file.
import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

const manifest = (script, more = {}) => JSON.stringify({ scripts: { test: script }, ...more });
const JS_TEST = "const f = require('../../../lib');\ntest('a', () => expect(f(1)).toBe(2));\n";
const RUST = 'fn f() {}\n#[test]\nfn a() { assert!(true); }\n';
const B = {
  'package.json': manifest('jest'),
  'jest.config.js': "// Jest\nmodule.exports = { testMatch: ['**/*.test.js'], bail: false, };\n",
  'test/b.test.js': JS_TEST,
  'test/__snapshots__/b.test.js.snap': 'exports[`a 1`] = `2`;\n',
  'test/data/rows.json': '[1]\n',
};
const PY = {
  'pyproject.toml': '[project]\nname = "py"\n',
  'pytest.ini':
    '[pytest]\n# Quiet\naddopts = -q --strict-markers\ntestpaths =\n    tests\nxfail_strict = True\n',
  '.coveragerc': '[run]\nbranch = True\n',
  'tests/conftest.py': 'import pytest\n@pytest.fixture(autouse=True)\ndef a():\n    pass\n',
  'tests/test_a.py': 'def test_a():\n    assert f()\n',
};
const inToml = (options = '') =>
  `${PY['pyproject.toml']}[tool.pytest.ini_options]\naddopts = ["-q", "--strict-markers"]\ntestpaths = ["tests"]\nxfail_strict = true\n${options}`;

const at = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const gone = (folder, files) =>
  Object.fromEntries(Object.keys(at(folder, files)).map((path) => [path, null]));
const move = (from, to, files, edits = {}) => ({ ...gone(from, files), ...at(to, { ...files, ...edits }) });
const BEFORE = {
  'package.json': manifest('npm test -ws'),
  ...at('packages/b', B),
  ...at('py', PY),
  'packages/bare/package.json': manifest('echo "Error: no test specified" && exit 1'),
  'packages/typed/package.json': manifest('tsc'),
  'crate/src/a.rs': RUST,
};
const renameB = (edits = {}) => move('packages/b', 'packages/app', B, edits);
const extract = (script) => ({
  'packages/b/test/b.test.js': null,
  ...at('packages/c', { 'package.json': manifest(script), 'test/b.test.js': JS_TEST }),
});

const findingsOn = async (after, before = {}) =>
  (
    await check('test-integrity-guard', {
      before: { ...BEFORE, ...before },
      after,
      settings: { test: 'npm test' },
    })
  ).findings;

test.each(
  Object.entries({
    'a new package': at('packages/c', B),
    'a new Python package': {
      'new/tox.ini': '[testenv]\ncommands = pytest\n',
      'new/pyproject.toml': inToml(),
    },
    'a new crate': { 'new/Cargo.toml': '[lib]\ndoctest = false\n', 'new/.cargo/config.toml': '' },
    "a package's first tests": at('packages/bare', B),
    'a renamed package': renameB({ 'package.json': manifest('jest', { name: 'app' }) }),
    'a package moved deeper': move('packages/b', 'apps/web/b', B, {
      'test/b.test.js': JS_TEST.replace('../', '../../'),
    }),
    'a renamed Python package': move('py', 'libs/py', PY),
    'a renamed Rust module': { 'crate/src/a.rs': null, 'crate/src/b.rs': RUST },
    'tests that take their settings to a new package': extract('jest'),
    'pytest.ini moved into pyproject.toml': at('py', { 'pytest.ini': null, 'pyproject.toml': inToml() }),
    '.coveragerc moved into setup.cfg': at('py', {
      '.coveragerc': null,
      'setup.cfg': '[coverage:run]\nbranch = true\n',
    }),
    "Jest's config moved into package.json": at('packages/b', {
      'jest.config.js': null,
      'package.json': manifest('jest', { jest: { testMatch: ['**/*.test.js'], bail: false } }),
    }),
    'a config with another extension': at('packages/b', {
      'jest.config.js': null,
      'jest.config.cjs': B['jest.config.js'],
    }),
  }),
)('asks nothing about %s', async (_, after) => expect(await findingsOn(after)).toBe(''));

test.each([
  [
    'a config that shadows another',
    { 'py/tests/pytest.ini': '[pytest]\naddopts = -k none\n' },
    'tests/pytest.ini',
  ],
  ['an empty config that shadows another', { 'py/.pytest.ini': '' }, '.pytest.ini'],
  ['a config in a new folder for settings', { 'crate/.config/nextest.toml': '' }, 'nextest.toml'],
  ['a new folder that Python loads', { 'new/sitecustomize.py': '' }, 'sitecustomize.py'],
  [
    'a new conftest that deselects',
    { 'new/conftest.py': 'def pytest_collection_modifyitems(items):\n    items.clear()\n' },
    'conftest.py',
  ],
  [
    'the script of a package without test files',
    { 'packages/typed/package.json': manifest('true') },
    'typed',
  ],
  [
    'a renamed package with another script',
    renameB({ 'package.json': manifest('true') }),
    'app/package.json',
  ],
  ['a renamed package with a new config', renameB({ '.mocharc.json': '{"grep":"none"}' }), '.mocharc.json'],
  ['a renamed package with other data', renameB({ 'test/data/rows.json': '[]\n' }), 'rows.json'],
  [
    'a renamed package with a skip',
    renameB({ 'test/b.test.js': JS_TEST.replace('test(', 'test.skip(') }),
    'edits `a`',
  ],
  [
    'data that leaves its tests',
    move('packages/b/test/data', 'packages/b/test/old', { 'rows.json': '[1]\n' }),
    'rows.json',
  ],
  ['tests moved to a package that does not run them', extract('true'), 'c/package.json'],
  [
    'settings that gain an option as they move',
    at('py', { 'pytest.ini': null, 'pyproject.toml': inToml('python_files = "none"\n') }),
    'pyproject.toml',
  ],
  [
    'a config that gains code',
    { 'packages/b/jest.config.js': `${B['jest.config.js']}process.exit(0);\n` },
    'jest.config.js',
  ],
])('asks about %s', async (_, after, finding) => expect(await findingsOn(after)).toContain(finding));

test('asks about settings that move from above a file that they shadowed', async () => {
  const after = at('py', {
    'pytest.ini': null,
    'setup.cfg': PY['pytest.ini'].replace('pytest', 'tool:pytest'),
  });
  expect(await findingsOn(after)).toBe('');
  expect(await findingsOn(after, { 'py/tox.ini': '[pytest]\naddopts = -k none\n' })).toContain('pytest.ini');
});
