import { expect, test } from 'vitest';
import { compareTestFile } from './compare-file';

const example = (comments) =>
  `package p\n\nfunc ExampleF() {\n\t// Shows F.\n\tfmt.Println(F())\n\t${comments}\n}\n`;
const go = (code) => `package p\n\nfunc TestF(t *testing.T) {\n\t${code}\n}\n`;
const embed = (comment) => `package p\n\n${comment}\nvar golden string\n`;
const ts = (code) => `it('a', () => {\n  ${code}\n});\n`;
// Vitest would obey the whole word even in a string of this file.
const top = (comment) => `${comment.replace('-env', '-environment')}\n${ts('f();')}`;
const py = (comment) => `def test_a():\n    f(1)  ${comment}\n`;
const typed = (comment) => `${py(comment)}    assert_type(f(2), int)\n`;
const rust = (comment) => `fn main() {\n    f(1); ${comment}\n    g();\n}\n`;
const c = (comment) => `int main() {\n  f(1); ${comment}\n}\n`;
const EXPECTED = '// @ts-expect-error\n  f(1);';

const compare = (path, file, from, to) =>
  compareTestFile(path, file(from), file(to), { gone: new Set(), came: new Set() });

test.each([
  ['a_test.go', example, '// Output: 1', '// Output: 2'],
  ['a_test.go', example, '// Output: 1', ''],
  ['a_test.go', example, '// Output:\n\t// 1\n\t// 2', '// Output:\n\t// 1\n\t//  2'],
  ['a_test.go', example, '// Output: 1', '// Unordered output: 1'],
  ['a_test.go', example, '/* Output:\n1\n*/', '/* Output:\n2\n*/'],
  ['a_test.go', example, '// Output: 1', '// Output: 1\n\n\t// The end.'],
  ['a_test.go', example, '// Output: 1', '// It prints:\n\t// Output: 1'],
  ['a_test.go', embed, '//go:embed a.txt', '//go:embed b.txt'],
  ['testdata/a.go', go, 'f() // want "no"', 'f()'],
  ['testdata/a.go', go, 'f()', 'f() // want `no`'],
  ['testdata/a.go', go, 'f() // want "no"\n\tg()', 'f()\n\tg() // want "no"'],
  ['testdata/a.go', go, 'if a { // want "no"\n\tg()\n}', 'if a {\n\tg()\n}'],
  ['a.test.ts', ts, EXPECTED, 'f(1);'],
  ['a.test.ts', ts, EXPECTED, '// @ts-ignore\n  f(1);'],
  ['a.test.ts', ts, EXPECTED, 'f(1);\n  // @ts-expect-error\n  expect(f(2));'],
  ['a.test.ts', ts, 'f({\n// @ts-expect-error\na: 1 });', 'f({\na: 1 });'],
  ['a.test.ts', ts, 'f(); // $ExpectType number', 'f(); // $ExpectType any'],
  ['a.test.ts', ts, 'f() // $ExpectError', 'f()'],
  ['a.test.ts', top, '/**\n * @jest-env jsdom\n */', '/**\n * @jest-env node\n */'],
  ['a.test.ts', top, '', '// @vitest-env jsdom'],
  ['a.test.js', top, '// @ts-check', ''],
  ['test_a.py', typed, '# type: ignore[arg-type]', ''],
  ['tests/typing/a.py', py, '# type: ignore[arg-type]', '# type: ignore'],
  ['test_a.py', py, '\n    """\n    >>> f()\n    """', '\n    """\n    >>> f()  # doctest: +SKIP\n    """'],
  ['tests/ui/a.rs', rust, '//~ ERROR mismatched', '//~ ERROR'],
  ['tests/ui/a.rs', rust, '\n    //~^ ERROR mismatched', ''],
  ['test/a.c', c, '// expected-error {{no}}', ''],
])('%s, case %#: a directive is changed', async (...given) => {
  expect(await compare(...given)).not.toEqual([]);
});

test.each([
  ['a_test.go', example, '// Output: 1', '// About it.\n\n\t// output:\n\t// 1'],
  ['a_test.go', example, '', '// Output: 1'],
  ['a_test.go', embed, '//go:embed a.txt', '//go:embed b.txt\nvar other string\n\n//go:embed a.txt'],
  ['a.test.ts', ts, 'f()', 'f()\n  // @ts-expect-error\n  expect(f(2))'],
  ['a.test.ts', top, '', "// @ts-expect-error\nimport x from 'untyped';"],
  ['a.test.ts', top, '', "it('b', () => {\n  // @ts-expect-error\n  f();\n});"],
  ['a_test.go', go, 'f() // Output: 1', 'f() // want a better name'],
  ['testdata/a.go', go, 'f() // want "no"', 'f() // want "no"\n\tcheck(t, 1) // want "other"'],
  ['a.test.ts', ts, EXPECTED, '// Why.\n  // @ts-expect-error: no numbers\n  f(1)'],
  ['a.test.ts', ts, EXPECTED, `// @ts-expect-error\n  expect(f(2));\n  ${EXPECTED}`],
  ['a.test.ts', ts, 'f() // $ExpectType number', 'f(); // $ExpectType number'],
  ['a.test.ts', ts, 'f();', 'f(); // $ExpectType number'],
  ['a.test.ts', top, '/** @jest-env jsdom */', '/**\n * About it.\n * @jest-env jsdom\n */'],
  ['test_a.py', py, '# type: ignore[arg-type]', ''],
  ['test_a.py', typed, '# type: ignore[arg-type]', '# type: ignore[arg-type]  # why'],
  ['a.test.js', top, '', '// @ts-check'],
  ['test/a.c', c, '// Check it.', ''],
])('%s, case %#: no directive is changed', async (...given) => {
  expect(await compare(...given)).toEqual([]);
});
