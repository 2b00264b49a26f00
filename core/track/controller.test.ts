import { expect, test } from 'vitest';
import { judgeAttempt } from './controller';

/** `p1:A` is patch p1 failing as A; `p1:A!` passed once first; `p1` passes; `-` is no output. */
function observationOf(word) {
  if (word === '-') return { kind: 'no_output' };
  const [patch, failure] = word.split(':');
  if (!failure) return { kind: 'passed', patch };
  return { kind: 'failed', patch, failure: failure[0], unrepeated: failure.endsWith('!') };
}

const judge = (story, thrashing = 2) =>
  judgeAttempt({ startingFailure: 'S', observations: story.split(' ').map(observationOf) }, { thrashing });

test.each([
  ['p1:A', 'progress', 'continue', 0],
  ['p1:A p2:B', 'progress', 'continue', 0],
  ['p1:S', 'thrashing', 'continue', 1],
  ['p1:S p2:S', 'thrashing', 'escalate', 2],
  ['p1:S p2:A p3:A', 'thrashing', 'continue', 1],
  ['p1:S - p2:S', 'thrashing', 'escalate', 2],
  ['p1:A p1:A', 'stalled', 'escalate', 1],
  ['p1:A p2:B p1:A', 'stalled', 'escalate', 0],
  ['p1:A p2:B p3:A', 'progress', 'continue', 0],
  ['p1:A p1:B', 'flaky', 'rerun', 0],
  ['p1:A p1:B p1:C', 'flaky', 'give_up', 0],
  ['p1:A p1:B p1:A', 'flaky', 'give_up', 0],
  ['p1:A p1:B p1:B', 'progress', 'continue', 0],
  ['p1:A p1:B p1:B p1:B', 'stalled', 'escalate', 1],
  ['p1:S!', 'flaky', 'rerun', 0],
  ['p1:S! p1:S!', 'flaky', 'give_up', 0],
  ['p1:S! p1:S p2:S!', 'flaky', 'rerun', 0],
  ['-', 'no_output', 'continue', 0],
  ['- -', 'no_output', 'escalate', 0],
  ['- p1:A -', 'no_output', 'continue', 0],
  ['p1:A p2', 'resolved', 'finish', 0],
])('%s is %s, and next is %s', (story, state, next, repeats) => {
  expect(judge(story)).toMatchObject({ state, next, repeats });
});

test('the thrashing limit decides when to escalate', () => {
  expect(judge('p1:S', 1).next).toBe('escalate');
  expect(judge('p1:S p2:S', 3).next).toBe('continue');
});

test('flaky tests never escalate, even at a limit of 1', () => {
  expect(judge('p1:S! p1:S', 1).next).toBe('continue');
});
