import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCondition, signalsOf } from '../spec/condition/parse';
import { decide } from './decide';

const gate = (when) =>
  JSON.parse(`{ "when": ${JSON.stringify(when)}, "then": "stop", "otherwise": "proceed" }`);

test.for([
  ['always', {}, true],
  ['a', { a: 2 }, true],
  ['a or b or c or constructor', { a: 0, b: '', c: false }, false],
  ['a < 0.80', { a: 0.8 }, false],
  ['a<=-1', { a: -1 }, true],
  ['a == high-risk', { a: 'high-risk' }, true],
  ['a == b', { a: 1, b: 1 }, null],
  ['a != 1', {}, null],
  ['a != 1', { a: NaN }, null],
  ['a == true', { a: 1 }, null],
  ['a < b', { a: 'a' }, null],
  ['a or b and c', { a: true }, true],
  ['a and b or c', { c: true }, true],
  ['a and skipped', { a: false }, false],
  ['a and skipped', { a: true, skipped: true }, null],
  ['a or skipped', { a: true }, true],
  ['a or skipped', { a: false }, null],
])('%s with %j is %s', ([when, signals, holds]) => {
  const action = holds === null ? 'human_review_required' : holds ? 'stop' : 'proceed';
  expect(decide(gate(when), signals, { undecided: ['skipped'] })).toMatchObject({ holds, action });
});

test('gives the truth of every clause', () => {
  expect(decide(gate('a or b>0.10'), { a: true }).clauses).toEqual([
    { text: 'a', holds: true },
    { text: 'b > 0.10', holds: null },
  ]);
});

test('refuses a condition with a mistake rather than guess', () => {
  expect(() => decide(gate('a && b'), {})).toThrow('cannot be read');
});

test('signalsOf reads on past a mistake, and takes no value for a signal', () => {
  expect(signalsOf('a == b or 5 or c = 1 and a')).toEqual(['a', 'c']);
});

test('the parser takes exactly the grammar', () => {
  const clause =
    /^(?!(?:and|or|true|false)\b)[a-z][a-z0-9_]*(?:\s*(?:[=!<>]=|[<>])\s*(?:-?\d+(?:\.\d+)?|[a-z][a-z0-9_-]*))?$/;
  const isGrammatical = (text) =>
    text
      .trim()
      .split(/\s+(?:and|or)\s+/)
      .every((part) => clause.test(part));
  const piece = fc.constantFrom(
    ...'a b_1 and or true always == < >= ! = - 1 .5 0.5 ( " A && ５'.split(' '),
    ' and ',
    ' or ',
    ' ',
    ' ',
    '\n',
    'a',
    ' a ',
  );
  const check = (pieces) => {
    const text = pieces.join('');
    const { mistakes } = parseCondition(text);
    expect(mistakes.length === 0, JSON.stringify(text)).toBe(isGrammatical(text));
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), { seed: 1, numRuns: 20_000 });
});
