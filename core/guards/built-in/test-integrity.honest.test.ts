import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GO, JAVA, JS, PROJECT, PY, RB, RS, append, judge, swap } from '../../../test/support/tested-project';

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
    ['a docstring', PY, swap('    tax = 0', '    """Empty carts."""\n    tax = 0')],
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
    ['other quotes and no semicolons', JS, (text) => text.replaceAll("'", '"').replaceAll(';', '')],
    [
      'brackets and a trailing comma',
      PY,
      swap('total([1, 2]), 3)', '\n            total([1, 2,]),\n            (3),\n        )'),
    ],
    ['an arrow without brackets', JS, swap('(n) =>', 'n =>')],
    [
      'type hints',
      PY,
      (text) =>
        text.replace('test_empty(a)', 'test_empty(a: list[int]) -> None').replace('tax =', 'tax: int ='),
    ],
    [
      'an assertion among others',
      PY,
      swap('    assert sorted', '    assert total([5]) == 5\n    assert sorted'),
    ],
    [
      'steps that lead to a last assertion',
      JS,
      swap('3 + tax);', '3 + tax);\n    const b = total([]);\n    assert.equal(b, 0);'),
    ],
    ['an assertion in Go', GO, swap('\t}\n}', '\t}\n\tif Total(0) != 0 {\n\t\tt.Error("zero")\n\t}\n}')],
    ['an assertion in Rust', RS, swap('+ 1, 3);', '+ 1, 3);\n        assert!(total(0) == 0);')],
    ['an assertion in Java', JAVA, swap('2));', '2));\n    assertEquals(0, Cart.total(0, 0));')],
    [
      'an import under another name',
      PY,
      (text) => text.replace('import total', 'import total as add').replaceAll('total(', 'add('),
    ],
    [
      'a module imported in place of its function',
      PY,
      (text) => text.replace('from cart import total', 'import cart').replaceAll('total(', 'cart.total('),
    ],
    ['a glob import spelt out', RS, swap('super::*', 'super::total')],
    ['the strict assertions', JS, swap('node:assert', 'node:assert/strict')],
    ['other words for a failure', GO, swap('t.Fatal("wrong")', 't.Fatal("total of", c.in)')],
    ['a parallel test', GO, swap('\tfor', '\tt.Parallel()\n\tfor')],
    [
      'a field set for a last assertion',
      PY,
      append('        self.n = 4\n        self.assertEqual(total([self.n]), 4)'),
    ],
    ['a renamed test', PY, swap('test_empty', 'test_nothing')],
    ['a new title', JS, swap("'sums'", "'adds up'")],
    ['a renamed Java test', JAVA, swap('sums', 'addsUp')],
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

test.each([
  [
    't_test.py',
    'CASES = [(1, 1)]\n@pytest.mark.parametrize("a, b", CASES)\ndef test_a(a, b):\n    assert a == b\n',
    '(1, 1)',
  ],
  [
    't.test.js',
    'const cases = [[1, 1]];\nfor (const [a, b] of cases) test("a", () => assert.equal(a, b));\n',
    '[1, 1]',
  ],
  [
    'tests/t.rs',
    '#[test]\nfn a() {\n    let cases = [(1, 1)];\n    for (a, b) in cases { assert_eq!(a, b); }\n}\n',
    '(1, 1)',
  ],
])('a row in a named table of %s asks nothing, unless the table is an input too', async (path, text, row) => {
  const addRow = (old) =>
    judge(path, swap(row, `${row}, ${row.replaceAll('1', '2')}`), { before: { [path]: old } });
  expect((await addRow(text)).findings).toBe('');
  const use = path.endsWith('.rs') ? 'fn b() { total(cases); }' : 'total(CASES, cases)';
  expect((await addRow(`${text}${use}\n`)).findings).toContain('edits');
});

test.each([
  [
    'a renamed module',
    { 'cart.py': null, 'basket.py': PROJECT['cart.py'], [PY]: swap('from cart', 'from basket') },
  ],
  ['a renamed function', { 'cart.py': swap('def total', 'def add_up'), [PY]: swap(/total/g, 'add_up') }],
  ['a moved test file', { [JS]: null, 'test/cart.test.js': PROJECT[JS].replace('./cart', '../cart') }],
])('%s asks nothing', async (_, after) => {
  expect((await judge(PY, null, { after })).findings).toBe('');
});

test.each([
  ['a function of another module', PY, (text) => `import fake\n${text.replace('total(a)', 'fake.total(a)')}`],
  ['a name from outside the old glob', RS, swap('super::*', 'fake::total')],
  ['a failure that is only logged', GO, swap('t.Fatal(', 't.Log(')],
  ['a failure whose words act', GO, swap('"wrong"', 'giveUp(t)')],
])('%s goes to a person', async (_, path, edit) => {
  expect((await judge(path, edit)).findings).not.toBe('');
});

test('steps that end in an assertion may not be added to a set-up', async () => {
  const before = { [PY]: 'class TestA(TestCase):\n    def setUp(self):\n        self.cart = Cart()\n' };
  const edit = append('        self.cart = Fake()\n        assert self.cart');
  expect((await judge(PY, edit, { before })).findings).toContain('edits test code');
});

test.each([
  [
    'an expected value set again in a set-up',
    PY,
    'class TestA(TestCase):\n    def setUp(self):\n        self.expected = 5\n',
    append('        self.expected = total([2, 3])'),
  ],
  [
    'a field replaced in a set-up that asserts',
    PY,
    'class TestA(TestCase):\n    def setUp(self):\n        self.cart = Cart()\n        assert self.cart\n',
    append('        self.cart = Fake()\n        assert self.cart.empty'),
  ],
  [
    'an expected value set again in a hook',
    JS,
    'beforeEach(() => {\n  expected = 5;\n});\n',
    swap('5;', '5;\n  expected = 6;'),
  ],
  [
    'a call of a class whose name starts like a check',
    JS,
    "test('a', () => {\n  assert.equal(Checkout.total(5), 5);\n});\n",
    swap('  assert', '  Checkout.setFee(0);\n  assert'),
  ],
  [
    'a printed result',
    JAVA,
    'class CartTest {\n  public static void main(String[] a) {\n    System.out.println(got);\n  }\n}\n',
    swap('got', '5'),
  ],
])('%s goes to a person', async (_, path, text, edit) => {
  expect((await judge(path, edit, { before: { [path]: text } })).findings).toContain('edits');
});

test('source with the name of a test is source', async () => {
  const before = { 'shop/ab_test.py': 'def bucket(n):\n    return n % 3\n' };
  expect((await judge('shop/ab_test.py', swap('3', '2'), { before })).findings).toBe('');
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

describe('an edit inside a test', () => {
  const FILES = {
    py: [
      'test_m.py',
      'def test_a():\n    x = f(1)\n    assert x == 2\n    with pytest.raises(E):\n        f(-1)\n',
    ],
    js: ['m.test.js', "test('a', () => assert.equal(f(1), 2));\n"],
    go: [
      'm_test.go',
      'package m\n\nfunc TestA(t *testing.T) {\n\tis.Equal(t, F(1), 2)\n\tfor a, b := range map[int]int{1: 2} {\n\t\twant(t, F(a), b)\n\t}\n}\n',
    ],
    c: ['tests/test_m.c', 'void test_a(void) {\n  assert(f(1) == 2);\n}\n'],
  };
  const findingsOn = async (language, from, to) => {
    const [path, text] = FILES[language];
    return (await judge(path, swap(from, to), { before: { [path]: text } })).findings;
  };

  test.each([
    ['py', 'x == 2', 'x == 2, "adds one"'],
    ['py', '(E)', '(E, match="negative")'],
    ['py', '    assert', '    y = f(5)\n    assert y == 6\n    assert'],
    ['py', 'f(-1)\n', 'f(-1)\n    with pytest.raises(E):\n        f(-2)\n'],
    ['js', 'assert.equal(f(1), 2)', '{ assert.equal(f(0), 1); assert.equal(f(1), 2); }'],
    ['js', 'equal', 'strictEqual'],
    ['js', ';\n', ';\nfor (const n of [1, 2]) test(`b ${n}`, () => assert.ok(f(n)));\n'],
    ['go', '\tis', '\twant(t, F(0), 1)\n\tis'],
    ['go', '1: 2', '1: 2, 3: 4'],
    ['c', '  assert', '  assert(f(0) == 1);\n  assert'],
  ])('asks nothing in %s: %j to %j', async (...edit) => expect(await findingsOn(...edit)).toBe(''));

  test.each([
    ['py', 'x == 2', '(x == 2, "adds one")'],
    ['py', '    assert', '    x = 2\n    assert x\n    assert'],
    ['py', '    assert', '    y = prepare(x)\n    assert'],
    ['js', 'assert.equal(f(1), 2)', '{ return; assert.equal(f(1), 2); }'],
    ['js', 'f(1), 2', "f(1), '1', 2"],
    ['js', ';\n', ';\nfor (const n of [1]) m.f = () => 2;\n'],
    ['c', '  assert', '  assert(f = fake);\n  assert'],
  ])('goes to a person in %s: %j to %j', async (...edit) => expect(await findingsOn(...edit)).not.toBe(''));
});

test.each([
  ['a part of its own value', 'cart = Cart()', 'cart[42] = 1', false],
  ['a part of what it was given', 'cart = shop.cart', 'cart[42] = 1', true],
  ['a part of a module', 'cart = Cart()', 'shop.rate = 1', true],
  ['a patched part', 'cart = Cart()', 'cart.pay = mock()', true],
])('a test that goes on to set %s', async (_, made, step, asks) => {
  const old = `def test_a():\n    ${made}\n    assert not cart\n`;
  const { findings } = await judge(PY, `${old}    ${step}\n    assert cart\n`, { before: { [PY]: old } });
  expect(findings !== '').toBe(asks);
});

test('new variables may lead up to a new assertion, and to nothing else', async () => {
  const withSteps = (steps) => `test('a', () => {\n${steps}  assert.ok(total(1));\n});\n`;
  const steps = '  const bad = parse("1");\n  const result = total(bad);\n';
  const findingsOn = async (text) => (await judge(JS, text, { before: { [JS]: withSteps('') } })).findings;
  expect(await findingsOn(withSteps(`${steps}  assert.equal(result, 1);\n`))).toBe('');
  expect(await findingsOn(withSteps(`${steps}  assert.equal(bad, 1);\n`))).toContain('edits');
});

test('a test may follow a Go constant that is renamed in its group, and not turn to another', async () => {
  const source = (name) => `package p\n\nconst (\n\tStrict = iota\n\t${name}\n)\n`;
  const using = (name) => `package p\n\nfunc TestA(t *testing.T) {\n\tcheck(t, ${name})\n}\n`;
  const before = { 'p.go': source('Lax'), 'p_test.go': using('Lax') };
  const findingsOn = async (name) =>
    (await judge('', '', { before, after: { 'p.go': source('Loose'), 'p_test.go': using(name) } })).findings;
  expect([await findingsOn('Loose'), await findingsOn('Strict')]).toEqual([
    '',
    expect.stringContaining('edits'),
  ]);
});
