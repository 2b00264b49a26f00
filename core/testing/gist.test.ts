import { expect, test } from 'vitest';
import { gistOf } from './gist';

test.for([
  ["AssertionError: assert 'a' == 'b'", '\n  - b\n  + a'],
  ['AssertionError: expected +0 to deeply equal 1', '\n\n- Expected\n+ Received\n\n- 1\n+ 0'],
])('drops the diff after %s', ([first, diff]) => expect(gistOf(first + diff)).toBe(first));

test.for([
  "AssertionError: assert 'aaa...b' == 'aaa...c'\n- c\n+ b",
  'assert 1 == 2\n +  where 1 = total()',
  'expected { Object (a, b) } to deeply equal { Object (a, b) }\n- 1\n+ 2',
  'Expected values to be strictly equal:\n+ actual - expected\n+ 1\n- 2',
])('keeps %j', (assertion) => expect(gistOf(assertion)).toBe(assertion));
