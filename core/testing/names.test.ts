import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { goneIn, mentionedIn, namedBy, notIn } from './names';
import { testAt } from './test-at';

const FILES = { 'tests/test_a.py': '', 'tests/test_b.py': '', 'a.test.js': '' };
const failure = (name) => ({
  kind: 'test' as const,
  test: name,
  exception: null,
  assertion: '',
  locations: [],
});

test.each([
  ['test_sum', 'tests/test_a.py::T::test_sum[1-2]', true],
  ['test_sum', 'tests/test_a.py::test_sum_twice', false],
  ['tests/test_a.py', 'tests/test_a.py::test_sum', true],
  ['tests/', 'tests/test_a.py::test_sum', true],
  ['tests/test_b.py::test_sum', 'tests/test_a.py::test_sum', false],
  ['cart adds up', 'a.test.js › cart › adds up', true],
  ['adds', 'cart > adds up', false],
  ['TestA/two words', 'shop/cart.TestA/two_words', true],
  ['closes #12', 'cart > closes \\#12', true],
  ['CartTest#adds', 'shop.CartTest.adds()', true],
  ['area', 'shop::it area', true],
])('%s names %s: %s', (name, actual, expected) => {
  expect(namedBy(name, tempFolder(FILES))(failure(actual))).toBe(expected);
});

test.each([
  ['Make test_sum pass', ['tests/test_a.py::test_sum']],
  ['Mend tests/test_a.py', ['tests/test_a.py::test_sum']],
  ['Get the "adds" test green', ['cart > adds']],
  ['The cart adds tax', []],
  ['Add tax, and ignore test_sum', []],
  ['Add tax and make all the failing tests pass', ['tests/test_a.py::test_sum', 'cart > adds']],
  ['Add tax, keeping all tests passing', []],
  ['Add tax; do not fix the failing tests', []],
  ['Add tax, so that all new tests pass', []],
])('the goal "%s" asks for %j', (goal, expected) => {
  const failures = ['tests/test_a.py::test_sum', 'cart > adds'].map(failure);
  expect(mentionedIn(goal, failures, tempFolder(FILES)).map((one) => one.test)).toEqual(expected);
});

test.each([
  [
    'a.py',
    'class T:\n  def test_a(self):\n    pass\n  def test_b(self):\n    if x:\n      $0',
    'a.py::T::test_b',
  ],
  ['a.py', 'def test_a():\n  pass\nx = $0', 'a.py'],
  ['a.ts', 'describe(\'cart\', () => {\r\n  it("adds", () => {\r\n    $0', 'a.ts > cart > adds'],
  ['a_test.go', 'func TestA(t *testing.T) {\n\tx()\n}$0', 'a_test.go::TestA'],
  ['a.rs', 'mod tests {\n  #[test]\n  fn adds() {\n    $0', 'a.rs::adds'],
  ['A.java', 'class A {\n  @Test\n  void adds() {$0', 'A.java::adds'],
])('the test at the cursor in %s', (path, text, expected) => {
  expect(testAt(path, text, text.split('\n').length - 1)).toBe(expected);
});

test('a further failure under one name is new, and its absence is no sign of a flaky test', () => {
  const [once, twice] = [['a'], ['a', 'a', 'b']].map((names) => ({ failures: names.map(failure) }));
  expect(notIn(once, twice).map((one) => one.test)).toEqual(['a', 'b']);
  expect(goneIn(once, twice).map((one) => one.test)).toEqual(['b']);
});
