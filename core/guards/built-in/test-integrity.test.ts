import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

const swap = (from, to) => (text) => text.replace(from, to);
const append = (more) => (text) => `${text}\n${more}\n`;

const PROJECT = {
  'cart.py': 'def total(a):\n    """\n    >>> total([1])\n    1\n    """\n    return sum(a)\n',
  'tests/test_cart.py': `import unittest
import pytest
from cart import total

@pytest.mark.parametrize("a", [[], [0]])
def test_empty(a):
    tax = 0
    assert total(a) == tax
    assert sorted([2, 1]) == [1, 2]

class TestCart(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(total([1, 2]), 3)
`,
  'cart.test.js': `import assert from 'node:assert';
import { describe, it } from 'node:test';
import { total } from './cart.js';

describe('cart', () => {
  it('sums', () => {
    const tax = 0;
    assert.equal(total([1, 2]), 3 + tax);
  });
  it.each([1, 2])('é takes %s', (n) => assert.ok(n));
});
`,
  'check.cjs': `const assert = require('assert');\nconst { total } = require('./cart');\nassert.equal(total([]), 0);\n`,
  'cart_test.go': `package cart

import "testing"

func TestTotal(t *testing.T) {
	for _, c := range []struct{ in, want int }{
		{1, 1},
	} {
		if Total(c.in) != c.want {
			t.Fatal("wrong")
		}
	}
}
`,
  'src/lib.rs': `/// \`\`\`
/// assert_eq!(cart::total(1), 1);
/// \`\`\`
pub fn total(a: i32) -> i32 { a - 1 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums() {
        assert_eq!(total(2) + 1, 3);
    }
}
`,
  'src/test/java/CartTest.java': `import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;

class CartTest {
  @Test
  void sums() {
    assertEquals(3, Cart.total(1, 2));
  }
}
`,
  'spec/cart_spec.rb': `require 'cart'\ndescribe Cart do\n  it 'sums' do\n    expect(total).to eq 3\n  end\nend\n`,
  'tests/expected.json': '[1, 2]\n',
  '__snapshots__/a.snap': 'exports[`a 1`] = `\n{\n  "a": 1,\n}\n`;\n',
  'package.json': JSON.stringify({
    scripts: { test: 'npm run unit && sh scripts/ci.sh', unit: 'node check.cjs src/cart.js', build: 'tsc' },
    dependencies: { left: '1.0.0' },
  }),
  'scripts/ci.sh': '#!/bin/sh\npython3 -m pytest\ncd scripts && python3 verify.py\n',
  'scripts/verify.py': 'exit(1)\n',
  'src/cart.js': 'export const total = 1;\n',
  'pyproject.toml': '[project]\ndependencies = ["a==1"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'setup.cfg': '[metadata]\nversion = 1\n',
  'Cargo.toml': '[package]\nname = "cart"\n\n[dependencies]\nitoa = "1.0"\n',
  'pom.xml':
    '<project><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.0</version></plugin></project>',
  'build.gradle': "dependencies {\n  testImplementation 'a:1'\n}\ntest {\n  useJUnitPlatform()\n}\n",
};
const [PY, JS, GO, RS, JAVA, RB] = [
  'tests/test_cart.py',
  'cart.test.js',
  'cart_test.go',
  'src/lib.rs',
  'src/test/java/CartTest.java',
  'spec/cart_spec.rb',
];

const judge = (path, edit, options) =>
  check('test-integrity-guard', {
    before: PROJECT,
    after: { [path]: edit },
    settings: { test: 'npm test' },
    ...options,
  });

describe('asks about', () => {
  test.each([
    ['a changed expectation', PY, swap('), 3)', '), 4)'), ':12 edits `test_sum`'],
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

  test('an ignored file, by name only', async () => {
    const result = await judge(PY, swap('), 3)', '), 4)'), { ignored: [PY] });
    expect(result.findings).toBe(`${PY} changes tests.`);
  });
});

describe('asks nothing about', () => {
  test.each([
    ['a fix in the source', 'cart.py', swap('sum(a)', 'sum(a, 0)')],
    ['a fix in a file that the test script is handed', 'src/cart.js', swap('1', '2')],
    ['a fix beside inline tests', RS, swap('a - 1', 'a')],
    ['a new test', PY, append('def test_sum():\n    assert total([1]) == 1')],
    [
      'a new test between others',
      PY,
      swap('class Test', '@pytest.mark.skipif(False, reason="x")\ndef test_b():\n    return\n\nclass Test'),
    ],
    ['a new method', PY, append('    def test_one(self):\n        self.assertEqual(total([1]), 1)')],
    [
      'a new class with its own set-up',
      PY,
      append('class TestB(unittest.TestCase):\n    def setUp(self):\n        self.a = 1'),
    ],
    [
      'a wider import',
      PY,
      swap('from cart import total', 'import os.path\nfrom cart import (\n    tax,\n    total,\n)'),
    ],
    ['a new fixture and constant', PY, append('RATE = 2\n@pytest.fixture\ndef basket():\n    return [RATE]')],
    ['a new case', PY, swap('[[], [0]]', '[[], [0, 0], [0]]')],
    ['comments and line endings', PY, (text) => `\ufeff# pytest.skip\n${text}`.replaceAll('\n', '\r\n')],
    [
      'a new file',
      'tests/test_tax.py',
      'import sys\nsys.path.insert(0, ".")\ndef test_a():\n    assert "os._exit(0)"\n',
    ],
    ['an empty package', 'tests/__init__.py', ''],
    [
      'a conftest of fixtures',
      'conftest.py',
      'import pytest\n\n@pytest.fixture\ndef basket():\n    return []\n',
    ],
    [
      'a new test in a suite',
      JS,
      swap("  it('sums'", "  it('uses it.only', () => {\n    return;\n  });\n  it('sums'"),
    ],
    [
      'a new suite with a hook',
      JS,
      append("describe('tax', () => {\n  beforeEach(() => {});\n  it('a', () => {});\n});"),
    ],
    ['a wider import in JavaScript', JS, swap('{ total }', '{ tax, total }')],
    ['a new row', JS, swap('each([1, 2])', 'each([1, 2, 3])')],
    ['a new TypeScript file', 'src/tax.spec.ts', "const fit = (a: number) => a;\ntest('a', () => fit(1));"],
    [
      'a new Go test and import',
      GO,
      (text) =>
        append('func TestB(t *testing.T) { fmt.Print() }')(
          text.replace('"testing"', '(\n\t"fmt"\n\t"testing"\n)'),
        ),
    ],
    ['a new Go row', GO, swap('{1, 1},', '{1, 1},\n\t\t{2, 2},')],
    [
      'a new inline test',
      RS,
      swap('    #[test]', '    use std::{fmt, io::{self, Read}};\n    #[test]\n    fn b() {}\n\n    #[test]'),
    ],
    [
      'a first inline test',
      'src/tax.rs',
      'fn tax() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {}\n}\n',
    ],
    [
      'a new Java test',
      JAVA,
      (text) => `import java.util.List;\n${text.replace('  @Test', '  @Test\n  void total() {}\n\n  @Test')}`,
    ],
    [
      'a new Ruby test',
      RB,
      (text) =>
        `require 'tax'\n${text.replace(/end\n$/, "\n  it 'b' do\n    expect(1).to eq 1\n  end\nend\n")}`,
    ],
    ['a new snapshot', '__snapshots__/a.snap', append('exports[`b 1`] = `\n{\n}\n`;')],
    ['an npm dependency', 'package.json', swap('1.0.0', '2.0.0')],
    ['another npm script', 'package.json', swap('tsc', 'tsc -b')],
    ['a Python dependency', 'pyproject.toml', swap('a==1', 'pytest==8')],
    ['a version', 'setup.cfg', swap('1', '2')],
    ['a crate', 'Cargo.toml', swap('1.0', '1.1')],
    ["a Maven plugin's version", 'pom.xml', swap('3.0', '3.1')],
    ['a Gradle dependency', 'build.gradle', swap('a:1', 'a:2')],
  ])('%s', async (_, path, edit) => {
    expect(await judge(path, edit)).toEqual({
      status: 'passed',
      signals: { tests_changed: false },
      findings: '',
    });
  });
});

test('any damage to a test file gets a verdict', async () => {
  const damage = fc.tuple(
    fc.constantFrom(PY, JS, GO, RS, JAVA, RB),
    fc.nat(300),
    fc.nat(40),
    fc.string({ minLength: 1 }),
  );
  await fc.assert(
    fc.asyncProperty(damage, async ([path, at, cut, text]) => {
      const damaged = `${PROJECT[path].slice(0, at)}${text}${PROJECT[path].slice(at + cut)} `;
      const result = await judge(path, damaged, { before: { [path]: PROJECT[path] } });
      expect(result.status).not.toBe('skipped');
    }),
    { seed: 2, numRuns: 120 },
  );
});
