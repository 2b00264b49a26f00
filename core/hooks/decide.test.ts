import { expect, test } from 'vitest';
import { decide } from './decide';

const hold = (by, effect, action = 'retry', message = '') => ({
  by,
  kind: by === 'tests' ? by : 'gate',
  effect,
  action,
  findings: [{ path: 'a', message }],
});

/** What is done at each end, given its holds, patch and failure. */
function play(ends, limits = { attempts: 12, thrashing: 2 }) {
  const sendings: any[] = [];
  return ends.map(([holds, patch, failure]) => {
    const decision = decide(
      { verdict: { outcome: 'failed', holds } as any, prints: { patch, failure } },
      sendings,
      limits,
    );
    if (decision.next === 'end') return decision.why ?? 'end';
    sendings.push(decision.sending);
    return decision.holds.map(({ by }) => by).join();
  });
}

const TESTS = [hold('tests', 'fail')];

test('progress goes back until the attempts are used', () => {
  const ends = ['a', 'b', 'c'].map((name) => [TESTS, name, name]);
  expect(play(ends, { attempts: 3, thrashing: 2 })).toEqual([
    'tests',
    'tests',
    'The agent has used its 3 attempts.',
  ]);
});

test('going back to an earlier failure is a stall', () => {
  expect(play(['a', 'b', 'a'].map((name) => [TESTS, name, name])).at(-1)).toMatch(
    /stalled: back to an earlier/,
  );
});

test('a required Guard is a failure, and other findings are progress', () => {
  const ends = ['x', 'y', 'y'].map((message) => [[hold('lint', 'fail', 'retry', message)], message]);
  expect(play(ends)).toEqual(['lint', 'lint', expect.stringMatching(/stalled/)]);
});

test('a retry or a stop goes back once, and a review never', () => {
  const holds = [
    hold('secret', 'stop', 'stop'),
    hold('ci', 'person'),
    hold('auth', 'person', 'human_review_required'),
  ];
  expect(
    play([
      [holds, 'a'],
      [holds, 'b'],
    ]),
  ).toEqual(['secret,ci', 'end']);
});
