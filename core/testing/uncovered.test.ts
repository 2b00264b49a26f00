import { expect, test } from 'vitest';
import { compareTests } from './compare';
import { readOutput } from './read';
import { linesAddedBy, onlyUncovers } from './uncovered';

const failed = (output) => ({
  ...readOutput(output, '/p', { failed: true }),
  status: 'failed' as const,
  exitCode: 1,
  timedOut: false,
  output,
  ms: 1,
});
const go = (verdicts) =>
  failed(
    Object.entries(verdicts)
      .map(([name, verdict]) => {
        const panic = verdict === 'panic' ? 'panic: boom\n' : '';
        return `=== RUN   ${name}\n--- ${verdict === 'ok' ? 'PASS' : 'FAIL'}: ${name} (0.00s)\n${panic}`;
      })
      .join('') + 'FAIL\tshop\t0.1s\n',
  );
const jest = (totals) =>
  failed(
    `${totals.includes('failed') ? 'FAIL a.test.js\n  ● half\n' : ''} › 1 snapshot obsolete.\nTests:       ${totals}, 2 total\n`,
  );
const thenChecked = (line) => failed(`Tests:       2 passed, 2 total\na.go:${line}:1: undefined: y`);
const WRITTEN = new Map([['a.go', linesAddedBy('--- a/a.go\n+++ b/a.go\n@@ -2,2 +2,2 @@\n x\n-y\n+z\n')]]);

test('a test that panics as it did before does not hide a fix', () => {
  expect(
    compareTests(go({ TestA: 'no', TestZ: 'panic' }), go({ TestA: 'ok', TestZ: 'panic' })),
  ).toMatchObject({
    fixed: ['shop.TestA'],
    brokeAny: false,
  });
});

test.each([
  ['a later panic', go({ TestA: 'panic' }), go({ TestA: 'ok', TestZ: 'panic' }), true],
  [
    'a panic in a test that passed',
    go({ TestA: 'no', TestZ: 'ok' }),
    go({ TestA: 'ok', TestZ: 'panic' }),
    false,
  ],
  ['tests that now compile', failed('a.go:3:1: undefined: x'), go({ TestA: 'no' }), true],
  ['an error in another place', failed('a.go:3:1: undefined: x'), failed('a.go:9:1: undefined: y'), true],
  [
    'an error in a line of the change',
    failed('a.go:9:1: undefined: x'),
    failed('a.go:3:1: undefined: y'),
    false,
  ],
  [
    'a syntax error in a changed file',
    failed('a.go:3:1: undefined: x'),
    failed('a.go:9:1: syntax error'),
    false,
  ],
  ["a later step's old error", jest('1 failed, 1 passed'), thenChecked(9), true],
  ["a later step's error in a line of the change", jest('1 failed, 1 passed'), thenChecked(3), false],
  ['an obsolete snapshot', jest('1 failed, 1 passed'), jest('2 passed'), true],
  ['a failing test that is gone', jest('1 failed, 1 passed'), jest('1 passed'), false],
  ['the same check with other words', failed('check.c:7: got 3'), failed('check.c:7: got 4'), false],
])('%s', (_, before, after, uncovered) => {
  expect(onlyUncovers(before, after, WRITTEN)).toBe(uncovered);
});
