import { expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { rowInDoubt } from './doubt';

/** The test's file comes first, and `FAILS` marks the line of its failure. */
async function isInDoubt(before, after, said = 'wrong', says = said) {
  const [[file, text]] = Object.entries<string>(before);
  const line = text.split('\n').findIndex((one) => one.includes('FAILS')) + 1;
  const failure = (assertion) => ({
    kind: 'test' as const,
    test: 'p.TestF',
    exception: null,
    assertion,
    locations: [{ file, line }],
  });
  const change = await changeInMemory({ before, after });
  return (await rowInDoubt(new Map([[failure(says), failure(said)]]), change)) !== undefined;
}

const looping = (rows) => ({
  'm.test.js': `import { f, g } from './m';
test('g', () => expect(g()).toBe(1));
test('f', () => {
  for (const [a, b] of ${rows}) expect(f(a)).toBe(b); // FAILS
});\n`,
  'm.js': `import { rate as by } from './rates';
/*
See also g.
*/
export const f = (a) => a * by;
export const g = () => 1;\n`,
  'rates.js': "export const rate = read('rates.json');\nexport const other = 1;\n",
});
const edited = (files, path, from, to) => ({ [path]: (files[path] ?? from).replace(from, to) });

test.each([
  ['[[1, 2], [7, 14]]', 'expected 0 to be 14', 'expected 0 to be 14', false],
  ['[[1, 2], [7, 14]]', 'expected 0 to be 14', 'expected 13 to be 14', false],
  ['[[1, 2], [7, 14]]', 'expected 0 to be 14', 'expected 0 to be 2', true],
  ['[[1, 2], [2, 4], [3, 6]]', '3 !== 4', '3 !== 4', false],
  ['[[1, 2], [2, 4], [3, 6]]', '3 !== 4', '4 !== 6', true],
  ['[[0, 1], [5, 1], [6, 1]]', '0 !== 1', '0 !== 1', true],
  ["[['a', true], ['b', false]]", 'false !== true', 'false !== true', true],
  ["[['low', 1], ['high', 1]]", 'high: 0 !== 1', 'high: 2 !== 1', false],
  ['load()', '403 !== 200', '403 !== 200', true],
  ['load()', 'f(7) = 0, want 14', 'f(7) = 1, want 14', false],
  ['load()', 'f(7) = 0, want 14', 'f(-7) = 0, want 14', true],
  ['load()', 'case 2 is wrong', 'case 2 is wrong', false],
])('over %s, %j and then %j may be two rows: %s', async (rows, said, says, expected) => {
  const before = looping(rows);
  expect(await isInDoubt(before, edited(before, 'm.js', 'a * by', 'by * a'), said, says)).toBe(expected);
});

test.each([
  ['rates.js', 'read(', 'load(', true],
  ['rates.json', '1', '2', true],
  ['m.js', './rates', './other', true],
  ['m.js', 'export const g', 'patch();\nexport const g', true],
  ['m.test.js', '[[1, 2]', '[[0, 1], [1, 2]', true],
  ['m.js', '() => 1', '() => 2', false],
  ['m.js', 'export const g', '// More.\nexport function h() {}\nexport const g', false],
  ['rates.js', 'other = 1', 'other = 2', false],
  ['m.test.js', 'toBe(1));', "toBe(1)); test('h', () => {});", false],
  ['elsewhere.js', 'f', 'g', false],
])('an edit of %s from %j to %j reaches the test: %s', async (path, from, to, expected) => {
  const before = looping('[[1, 2], [7, 14]]');
  expect(await isInDoubt(before, edited(before, path, from, to))).toBe(expected);
});

const SOURCES = {
  js: ['m.test.js', "const { f } = require('./m');\n%", 'm.js', 'exports.f = () => 1;'],
  py: ['test_m.py', 'from m import f\ndef test_f(self):\n%', 'm.py', 'def f(): return 1'],
  go: ['m_test.go', 'package p\n%', 'm.go', 'package p\nfunc F() int { return 1 }'],
  rs: ['tests/m.rs', 'use p::f;\n%', 'src/lib.rs', 'pub fn f() -> i32 { 1 }'],
  java: [
    'src/test/java/MTest.java',
    'class MTest { void f() {\n%\n} }',
    'src/main/java/M.java',
    'class M { int n = 1; }',
  ],
};
const GO_CHECK = 'func check(t *testing.T, a int) {\nif !F(a) { t.Error("wrong") } // FAILS\n}\n';

test.each([
  ['js', "test('f', () => rows.forEach((a) => {\nassert(f(a)); // FAILS\n}));", true],
  ['js', "test('f', () => assert(rows.every((a) => f(a)))); // FAILS", true],
  ['js', 'for (const a of rows) test(`GET /${a}`, () => assert(f(a))); // FAILS', false],
  ['js', "test('f', () => {\nfor (const a of rows) f(a);\nassert(f()); // FAILS\n});", false],
  ['py', '  for a in rows:\n    assert f(a) # FAILS', true],
  ['py', '  assert all(f(a) for a in rows) # FAILS', true],
  ['py', '  for a in rows:\n    with self.subTest(a=a):\n      assert f(a) # FAILS', false],
  [
    'go',
    'func TestF(t *testing.T) { for _, a := range rows {\nif !F(a) { t.Error("wrong") } // FAILS\n} }',
    true,
  ],
  ['go', `${GO_CHECK}func TestF(t *testing.T) { check(t, 1); check(t, 2) }`, true],
  ['go', `${GO_CHECK}func TestF(t *testing.T) { check(t, 1) }`, false],
  [
    'go',
    `${GO_CHECK}func TestF(t *testing.T) {\nfor _, a := range rows { t.Run(a.name, func(t *testing.T) { check(t, a) }) }\n}`,
    false,
  ],
  ['rs', 'fn check(a: i32) { assert!(f(a)); } // FAILS\nfn TestF() {\nfor a in 1..9 { check(a); }\n}', true],
  ['java', 'for (int a : rows)\nassertTrue(M.f(a)); // FAILS', true],
])('%s: the check in %j runs for several rows: %s', async (language, code, expected) => {
  const [file, frame, path, source] = SOURCES[language];
  const before = { [file]: frame.replace('%', () => code), [path]: source };
  expect(await isInDoubt(before, edited(before, path, '1', '2'))).toBe(expected);
});
