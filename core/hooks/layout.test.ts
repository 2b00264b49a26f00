import { expect, test } from 'vitest';
import { withNewLayout } from './layout';

/** Each text is given with `|` for a line break. */
const [start, before] = [
  'import a|import c||x = f(1)|y = 2||z = 3|',
  'import a|import c|import b||x = f(1, g(b))|y = 2||z = 3|',
];
const bytes = (text: string) => Buffer.from(text.replaceAll('|', '\n'));
const explained = (now: string, mayDrop?: boolean) =>
  withNewLayout('a.py', { start: bytes(start), before: bytes(before), now: bytes(now) }, mayDrop)
    .toString()
    .replaceAll('\n', '|');

test.for([
  ['a new line is wrapped', 'f(1, g(b))', 'f(|  1,|  g(b),|)', false],
  ['a blank line is put beside it', 'import b|', 'import b||', false],
  ['a new import is sorted', 'import c|import b', 'import b|import c', true],
  ['a new import moves far', 'import a|import c|import b', 'import b|import a|import c', true],
  ['a new import moves and is laid out', 'import a|import c|import b', 'import (b)|import a|import c', true],
  ['a new import is dropped', 'import b|', '', true],
] as const)("it is the formatter's that %s", ([, old, text, mayDrop]) => {
  expect(explained(before.replace(old, text), mayDrop)).toBe(before.replace(old, text));
});

test.for([
  ['a line elsewhere is indented', 'z = 3', '  z = 3'],
  ['a new line gains a sign', 'g(b)', '-g(b)'],
  ['a new line gains a word', 'g(b))', 'g(b)) # да'],
  ['the next line is deleted', 'y = 2|', ''],
  ['the next line becomes a call', 'y = 2', 'y = 2()'],
  ['the next line gains brackets', 'y = 2', 'y = (2)'],
])("it may be a person's that %s", ([, old = '', text = '']) => {
  expect(explained(before.replace(old, text), true)).toBe(before);
});

test("only a formatter may indent the line beside the agent's, where that has a meaning", () => {
  expect(explained(before.replace('y = 2', '  y = 2'))).toBe(before);
});

test("a new row may widen a table's other rows", () => {
  const [table, row] = ['| a   |\n| --- |\n', '| longer |\n'];
  const now = Buffer.from(`| a      |\n| ------ |\n${row}`);
  const versions = { start: Buffer.from(table), before: Buffer.from(table + row), now };
  expect(withNewLayout('a.md', versions)).toEqual(now);
});

test('only a formatter may drop what the agent wrote', () => {
  expect(explained(before.replace(', g(b)', ''))).toBe(before);
});
