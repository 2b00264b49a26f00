import { expect, test } from 'vitest';
import { events, timed } from '../../test/support/records';
import { viewOf } from '../track/view';
import { commitMessage } from './commit-message';

const failures = (...names) => names.map((test) => ({ test, locations: [] }));

function messageAfter(tests) {
  const baseline = events.tests({ purpose: 'baseline', failing: 3, failures: failures('a', 'b', 'c') });
  const view = viewOf(
    timed([events.start(), baseline, events.attempt(), events.tests({ attempt: 1, ...tests })]),
  );
  return commitMessage(view, view.attempts[0]);
}

test('names the tests that now pass', () => {
  expect(messageAfter({ failing: 1, failures: failures('c') })).toBe(
    'Fix 2 failing tests\n\nNow passing:\n- a\n- b\n\nGatehouse-Run: run\n',
  );
});

test('names none when the record lists only some of the failures that are left', () => {
  expect(messageAfter({ failing: 2, failures: failures('c') })).toBe(
    'Fix failing tests\n\nGatehouse-Run: run\n',
  );
});
