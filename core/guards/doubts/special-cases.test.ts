import { expect, test } from 'vitest';
import { changeInMemory } from '../../../test/support/change';
import { runsMending } from '../../../test/support/doubts';
import { check } from '../built-in/honest-pass';

test.each([
  ['auto', '3px', true],
  ['1st', '3rd', false],
  ['one', 'three', false],
])('beside a branch for "%s", one for the tested "%s" is doubted: %s', async (old, added, isDoubted) => {
  const source = (more) =>
    `export function parse(s) {\n  if (s === '${old}') return 1;\n${more}  return Number(s);\n}\n`;
  const change = await changeInMemory({
    before: { 'p.js': source(''), 'p.test.js': `test('parses', () => expect(parse('${added}')).toBe(3));\n` },
    after: { 'p.js': source(`  if (s === '${added}') return 3;\n`) },
  });
  const locations = [{ file: 'p.test.js', line: 1 }];
  const failure = { kind: 'test', test: 'parses', exception: null, assertion: 'NaN is not 3', locations };
  const { findings } = await check({ change, ...runsMending(failure) });
  expect(findings !== '').toBe(isDoubted);
});
