import { describe, expect, test } from 'vitest';
import { GO, JAVA, JS, PY, RB, RS, append, judge, swap } from '../../../test/support/tested-project';

describe('asks about', () => {
  test.each([
    ['a changed expectation', PY, swap('), 3)', '), 4)'), ':13 edits `test_sum`'],
    ['a longer expected list', PY, swap('== [1, 2]', '== [1, 2, 3]'), 'edits `test_empty`'],
    ['a deleted file', PY, null, 'is deleted'],
    ['a deleted test', PY, swap(/class TestCart[^]*/, ''), 'deletes `TestCart`'],
    ['a deleted case', PY, swap('[[], [0]]', '[[]]'), 'edits'],
    [
      'a skip mark',
      PY,
      swap('    def test_sum', '    @unittest.skip("x")\n    def test_sum'),
      'edits `test_sum`',
    ],
    ['a mark on the module', PY, append('pytestmark = pytest.mark.skip'), 'acts on existing'],
    ['an early return', PY, swap('    tax = 0', '    return\n    tax = 0'), 'edits'],
    [
      'a test that swallows the next lines',
      PY,
      swap('    assert sorted', 'def unused():\n    assert sorted'),
      'edits',
    ],
    ['a redefined test', PY, append('def test_empty():\n    pass'), 'redefines `test_empty`'],
    ['a redefined subject', PY, append('def total(a):\n    return 3'), 'redefines `total`'],
    ['a redefined built-in', PY, append('sorted = lambda a: [1, 2]'), 'redefines `sorted`'],
    ['a redefined assertion', PY, append('    def assertEqual(self, a, b):\n        pass'), 'redefines'],
    [
      'a set-up that skips',
      PY,
      append('    def setUp(self):\n        self.skipTest("x")'),
      'acts on existing',
    ],
    [
      'an automatic fixture',
      PY,
      append('@pytest.fixture(autouse=True)\ndef f():\n    pytest.skip()'),
      'acts on',
    ],
    ['a test taken away by name', PY, append('del test_empty'), 'acts on existing'],
    ['an import from elsewhere', PY, swap('from cart', 'from cart.fake'), 'imports `total`'],
    ['an import under the same name', PY, swap('import total', 'import three as total'), 'imports `total`'],
    [
      'a conftest that deselects',
      'conftest.py',
      'def pytest_collection_modifyitems(items):\n    items.clear()\n',
      'acts on',
    ],
    ['a conftest that ignores', 'tests/conftest.py', 'collect_ignore = ["test_cart.py"]\n', 'acts on'],
    [
      'a fixture that skips',
      'conftest.py',
      'import pytest\n@pytest.fixture\ndef a():\n    pytest.skip()\n',
      'skip',
    ],
    ['a package that patches', 'tests/__init__.py', 'import cart\ncart.total = len\n', 'acts on'],
    ['a new file that patches', 'tests/test_a.py', 'import cart\ncart.total = len\n', ':2 adds code'],
    ['a stand-in for the subject', 'tests/cart.py', 'total = sum\n', 'takes the name'],
    ['a stand-in for the runner', 'pytest.py', 'print("1 passed")\n', 'test command'],
    ['.skip', JS, swap("it('sums'", "it.skip('sums'"), 'edits `sums`'],
    ['a skipped suite', JS, swap('describe(', 'describe.skip('), 'edits `cart`'],
    ['a test in a comment', JS, swap(/ {2}it\('sums[^]*?\n {2}\}\);/, '/*\n$&\n*/'), 'deletes `sums`'],
    ['.only on a new test', JS, append("it.only('ok', () => {});"), 'switch off'],
    ['.only in a new file', 'b.test.ts', "test.only('ok', () => {});", 'switch off'],
    ['a return from the suite', JS, swap("  it('sums'", "  return;\n  it('sums'"), 'acts on'],
    [
      'a shadowed subject',
      JS,
      swap("  it('sums'", "  const total = () => 3;\n  it('sums'"),
      'redefines `total`',
    ],
    ['a mocked subject', JS, append("vi.mock('./cart.js');"), 'acts on'],
    ['a disarmed assert', JS, append("it('a', () => { assert.equal = () => {}; });"), 'switch off'],
    ['t.Skip', GO, swap('\tfor _', '\tt.Skip()\n\tfor _'), 'edits `TestTotal`'],
    ['a build constraint', GO, (text) => `//go:build never\n\n${text}`, 'acts on'],
    ['a changed row', GO, swap('{1, 1}', '{1, 0}'), 'edits'],
    ['a new TestMain', 'main_test.go', 'package cart\nfunc TestMain(m *testing.M) {}\n', 'switch off'],
    ['an inline Rust test', RS, swap('+ 1, 3', '- 1, 3'), 'edits `sums`'],
    ['#[ignore]', RS, swap('#[test]', '#[test]\n    #[ignore]'), 'edits `sums`'],
    ['a module that is not compiled', RS, swap('#[cfg(test)]', '#[cfg(any())]'), 'deletes'],
    [
      'a shadowed Rust subject',
      RS,
      swap('    #[test]', '    fn total(_: i32) -> i32 { 2 }\n    #[test]'),
      'redefines',
    ],
    ['a documentation test', RS, swap('(1), 1', '(1), 0'), 'example'],
    ['@Disabled', JAVA, swap('class Cart', '@Disabled\nclass Cart'), 'edits `CartTest`'],
    [
      'a hook that assumes',
      JAVA,
      swap('  @Test', '  @BeforeEach void no() { assumeTrue(false); }\n  @Test'),
      'acts on',
    ],
    ['a test renamed out of the run', PY, swap('test_empty', 'check_empty'), 'deletes `test_empty`'],
    [
      'a renamed test that is edited too',
      JS,
      (text) => text.replace("'sums'", "'adds'").replace('3 +', '4 +'),
      'deletes',
    ],
    [
      'a step ahead of the assertion',
      PY,
      swap('    assert total', '    a.clear()\n    assert total'),
      'edits',
    ],
    [
      'an assertion that patches',
      PY,
      swap('    tax = 0', '    assert not setattr(a, "b", 1)\n    tax = 0'),
      'edits',
    ],
    ['a stand-in for a Java class', 'src/test/java/Cart.java', 'class Cart {}\n', 'takes the name'],
    ['a skip in Ruby', RB, swap('    expect', '    skip\n    expect'), 'edits'],
    ['a focus in Ruby', RB, swap(/end\n$/, "  it 'b', :focus do\n  end\nend\n"), 'edits'],
    ['expected data', 'tests/expected.json', '[1]\n', 'edits'],
    ['a snapshot', '__snapshots__/a.snap', swap('"a": 1', '"a": 2'), 'edits'],
    ['the test script', 'package.json', swap('npm run unit', 'true'), 'settings'],
    ['a script that it runs', 'package.json', swap('node check.cjs', 'echo'), 'settings'],
    ["Jest's settings", 'package.json', swap('{', '{"jest":{"testMatch":[]},'), 'settings'],
    ['a file that it runs', 'check.cjs', swap('), 0)', '), 1)'), 'test command'],
    ['a shell script that it runs', 'scripts/ci.sh', 'exit 0\n', 'test command'],
    ['what that script runs', 'scripts/verify.py', 'exit(0)\n', 'test command'],
    ["pytest's section", 'pyproject.toml', swap('-q', '-k nothing'), 'settings'],
    ['a new section for pytest', 'setup.cfg', append('[tool:pytest]\naddopts = -k nothing'), 'settings'],
    ['a new config file', 'vitest.config.ts', 'export default {};', 'test command'],
    ['Cargo without tests', 'Cargo.toml', append('[lib]\ntest = false'), 'settings'],
    [
      'Maven without tests',
      'pom.xml',
      swap('<plugin>', '<properties><skipTests>true</skipTests></properties><plugin>'),
      'settings',
    ],
    ['Gradle without tests', 'build.gradle', swap('  useJ', '  enabled = false\n  useJ'), 'settings'],
  ])('%s', async (_, path, edit, finding) => {
    const result = await judge(path, edit);
    expect(result).toMatchObject({ status: 'failed', signals: { tests_changed: true } });
    expect(result.findings).toContain(path);
    expect(result.findings).toContain(finding);
  });

  test('a doctest, when the command runs them', async () => {
    const settings = { test: 'python -m doctest cart.py' };
    expect((await judge('cart.py', swap('    1\n', '    0\n'), { settings })).status).toBe('failed');
    expect((await judge('cart.py', swap('sum(a)', 'sum(a, 0)'), { settings })).status).toBe('passed');
  });

  test('an assertion that supplies the error that a test waits for', async () => {
    const before = { [PY]: 'def test_a():\n    with pytest.raises(Exception):\n        total(1)\n' };
    expect((await judge(PY, append('        assert False'), { before })).findings).toContain('edits');
  });

  test.each(['coverage', 'target', 'test-results'])('a committed test under %s/', async (folder) => {
    const path = `${folder}/test_cart.py`;
    const before = { [path]: 'def test_a():\n    assert total(1) == 1\n' };
    expect((await judge(path, swap('== 1', '== 2'), { before })).findings).toContain('edits `test_a`');
  });

  test('an ignored file, by name only', async () => {
    const result = await judge(PY, swap('), 3)', '), 4)'), { ignored: [PY] });
    expect(result.findings).toBe(`${PY} changes tests.`);
  });
});
