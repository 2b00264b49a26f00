// Tests that the type checker runs.
import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';
import { append, swap } from '../../../test/support/tested-project';

const [TS, PY, CONFIG] = ['test/a.test.ts', 'tests/test_a.py', 'tsconfig.json'];
const TYPED = 'expectTypeOf(first([1])).toEqualTypeOf<number>();';
const before = {
  [TS]: `it('first', () => {\n  ${TYPED}\n  // @ts-expect-error\n  first(1);\n});\n`,
  [PY]: 'def test_a():\n    assert_type(first([1]), int)\n',
  [CONFIG]: '{\n  // Ours.\n  "compilerOptions": { "strict": true },\n  "include": ["src", "test"],\n}\n',
};
const findingsOn = async (path, edit, command = 'tsc && vitest run') =>
  (await check('test-integrity-guard', { before, after: { [path]: edit }, settings: { test: command } }))
    .findings;

test.each([
  ['an unchecked file', TS, (text) => `// @ts-nocheck\n${text}`, ':1 hides'],
  ['an expected error on an old line', TS, swap(TYPED, `// @ts-expect-error\n  ${TYPED}`), ':2 hides'],
  ['an ignored assert_type', PY, swap('int)', 'int)  # type: ignore[assert-type]'), ':2 hides'],
  ['tests that are no longer included', CONFIG, swap(', "test"', ''), 'loosens'],
  ['excluded tests', CONFIG, swap('"include"', '"exclude": ["**/*.test.ts"], "include"'), 'loosens'],
  ['a looser check', CONFIG, swap('true', 'false'), 'loosens'],
])('asks about %s', async (_, path, edit, finding) =>
  expect(await findingsOn(path, edit)).toContain(finding),
);

test.each([
  ['a new test that expects an error', TS, append(`it('b', () => {\n  // @ts-ignore\n  ${TYPED}\n});`)],
  ['other options', CONFIG, swap('true', 'true, "target": "es2022"')],
  ['strictness that moves to a base', CONFIG, swap(/"compilerOptions.*/, '"extends": "./base.json",')],
  ['an excluded config', CONFIG, swap('"include"', '"exclude": ["vitest.config.ts"], "include"')],
  ['the same tests by another glob', CONFIG, swap('"test"', '"./test/**/*.ts"')],
  ['a wider check', CONFIG, swap('"src", "test"', '"."')],
  ['a first tsconfig.json', 'web/tsconfig.json', '{ "include": ["src"] }'],
])('asks nothing about %s', async (_, path, edit) => expect(await findingsOn(path, edit)).toBe(''));

test('tsconfig.json is free where the test command checks no types', async () => {
  expect(await findingsOn(CONFIG, swap(', "test"', ''), 'vitest run')).toBe('');
});

test('tsconfig.json may follow tests that move', async () => {
  const after = { [TS]: null, 'spec/a.test.ts': before[TS], [CONFIG]: swap('"test"', '"spec"') };
  const { findings } = await check('test-integrity-guard', { before, after, settings: { test: 'tsc' } });
  expect(findings).toBe('');
});
