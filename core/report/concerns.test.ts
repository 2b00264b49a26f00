import { expect, test } from 'vitest';
import { gateConcerns } from './concerns';

test.each([
  ['tests_changed', { tests_changed: true }, true, ['A test was weakened']],
  [
    'lines_changed > 20 or confidence < 0.8',
    { lines_changed: 31, confidence: 0.9 },
    true,
    ['31 lines changed'],
  ],
  ['licence_ok == false and risk > 2', { licence_ok: false, risk: 3 }, true, ['Licence ok: no', 'Risk: 3']],
  ['tests_changed', { tests_changed: false }, false, ['Tests changed: no']],
  ['confidence < 0.8', {}, null, ['Confidence was not reported']],
  ['token == [redacted] and', {}, true, ['My gate']],
])('`%s` on %j is told by what made the Gate act', (when, signals, holds, words) => {
  expect(gateConcerns({ gate: 'my-gate', when, signals, holds, action: 'pause', skipped: [] })).toEqual(
    words,
  );
});
