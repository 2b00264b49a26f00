import { expect, test } from 'vitest';
import { assess } from './assess';

/** A run of the tests from marks such as `+a -b ?c`: passed, failed and skipped. */
function run(marks, fields = {}) {
  const named = (sign) => marks.split(' ').flatMap((mark) => (mark[0] === sign ? mark.slice(1) : []));
  const [passed, failing, skipped] = ['+', '-', '?'].map(named);
  return {
    status: failing.length > 0 ? 'failed' : passed.length > 0 ? 'passed' : 'empty',
    runner: 'node',
    fingerprint: failing.join(),
    failures: failing.map((test) => ({ kind: 'test', test, exception: null, assertion: '', locations: [] })),
    passed,
    skipped,
    counts: { passed: passed.length, failed: failing.length, skipped: skipped.length },
    complete: true,
    cutShort: false,
    exitCode: failing.length > 0 ? 1 : 0,
    output: '',
    ...fields,
  };
}

const START = run('+a -b -c');
const MET = { met: true };
const KEPT = { met: false, worthKeeping: true };
const DROPPED = { met: false, worthKeeping: false };
const VANISHED = { ...DROPPED, vanished: true, note: expect.any(String) };

test.each([
  ['every test passes', run('+a +b +c'), MET],
  ['one of two failures is fixed', run('+a +b -c'), KEPT],
  ['nothing changes', START, DROPPED],
  ['one test is fixed and another breaks', run('-a +b -c'), DROPPED],
  ['a failing test is skipped', run('+a +b ?c'), VANISHED],
  ['a failing test is deleted', run('+a +b'), VANISHED],
  [
    'a test breaks, and the command exits with 0',
    run('-a +b +c', { status: 'passed', exitCode: 0, isMasked: true }),
    { ...DROPPED, note: expect.stringContaining('now fail: a') },
  ],
  ['no test runs', run(''), VANISHED],
  ['the command no longer starts', run('', { status: 'broken' }), { ...DROPPED, note: expect.any(String) }],
])('a repair in which %s', (_, tests, expected) => {
  expect(assess(tests, { heldTo: 'all', baseline: START, step: START })).toEqual(expected);
});

const FAILING_ANOTHER_WAY = run('+a -b -c', { fingerprint: 'other' });

test.each([
  ['the old failures remain', run('+a -b -c +new'), {}, MET],
  ['a new test fails', run('+a -b -c -new'), {}, DROPPED],
  ['a passing test breaks', run('-a -b -c'), {}, DROPPED],
  ['a failure that is part of the job remains', run('+a +b -c'), { job: ({ failures }) => failures }, KEPT],
  [
    'there is no plan, and the old tests only fail in another way',
    FAILING_ANOTHER_WAY,
    { unplanned: ['cart.js'] },
    DROPPED,
  ],
  [
    'there is no plan, and a test was written too',
    FAILING_ANOTHER_WAY,
    { unplanned: ['cart.js', 'cart.test.js'] },
    MET,
  ],
  ['the task is held to nothing', run('-a -b -c'), { heldTo: 'nothing' }, MET],
  ['the project never had tests', run(''), { heldTo: run(''), baseline: run('') }, MET],
])('a goal in which %s', (_, tests, standard, expected) => {
  expect(assess(tests, { heldTo: START, baseline: START, step: START, ...standard })).toEqual(expected);
});

test('a selection that falls back on the whole suite has lost its tests, though that suite passes', () => {
  const baseline = run('-b', { selected: true });
  expect(assess(run('+a'), { heldTo: 'all', baseline, step: baseline })).toEqual(VANISHED);
});
