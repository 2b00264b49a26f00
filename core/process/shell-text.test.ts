import { expect, test } from 'vitest';
import { commandsIn } from './shell-text';

test.for<[string, string[][]]>([
  [
    `a "b; c" && d 'e | f'`,
    [
      ['a', '"b; c"'],
      ['d', "'e | f'"],
    ],
  ],
  ["# it's\na b#c # d", [['a', 'b#c']]],
  ['a \\\n  -b', [['a', '-b']]],
  ['a>b 2>&1 -c &> d < e', [['a', '-c']]],
  [
    'a $(b c)',
    [
      ['a', '$'],
      ['b', 'c'],
    ],
  ],
])('%j has the words %j', ([text, words]) => {
  expect(commandsIn(text).map((command) => command.words)).toEqual(words);
});

test('a command has its place, its joiner and its redirections', () => {
  expect(commandsIn('(a) || b $(c; d) > e # f', { keepSubstitutions: true })[1]).toEqual({
    words: ['b', '$(c; d)'],
    redirections: [{ operator: '>', word: 'e' }],
    joiner: ')||',
    start: 7,
    end: 20,
  });
});
