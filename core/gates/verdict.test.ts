import { describe, expect, test } from 'vitest';
import { decideGate, gateObjection, gatesDue, guardObjections, mostSevere, requestFor } from './verdict';

const guard = (id, signals = [], fields = {}) => ({
  id,
  required: true,
  check: 'It is sound.',
  signals: signals.map((name) => ({ name })),
  ...fields,
});
const gate = (id, when, fields = {}) => ({
  id,
  when,
  stage: 'post_run',
  guards: ['size:1.0'],
  then: 'stop',
  otherwise: 'proceed',
  reviewers: [],
  ...fields,
});
const passed = (signals = {}) => ({ status: 'passed', signals, findings: '' });
const failed = (signals = {}) => ({ status: 'failed', signals, findings: 'Too large.' });
const SKIPPED = { status: 'skipped', reason: 'No tool.' };
const resultsOf = (byGuard) => new Map(Object.entries(byGuard));
const SIZE = guard('size', ['big']);
const PERSON = 'human_review_required';

test.each([
  ['a signal that holds', { size: failed({ big: true }), twin: passed() }, 'stop', []],
  ['a signal that does not hold', { size: passed({ big: false }), twin: passed() }, 'proceed', []],
  ['a signal that its Guards left out', { size: passed(), twin: passed() }, 'proceed', []],
  ['a Guard that was skipped', { size: SKIPPED, twin: passed({ big: false }) }, PERSON, ['size']],
  ['a Guard that has not run', { size: passed({ big: false }) }, PERSON, ['twin']],
  ['two Guards that agree', { size: failed({ big: true }), twin: failed({ big: true }) }, 'stop', []],
  ['two Guards that disagree', { size: failed({ big: true }), twin: passed({ big: false }) }, PERSON, []],
  ['a value that the Track hid', { size: passed({ big: '[redacted]' }), twin: passed() }, PERSON, []],
  [
    'a Guard that it does not list',
    { size: passed(), twin: passed(), other: failed({ big: true }) },
    'proceed',
    [],
  ],
])('a Gate decides on %s', (_, results, action, skipped) => {
  const guards = [SIZE, guard('twin', ['big']), guard('other', ['big'])];
  const decision = decideGate(gate('g', 'big', { guards: ['size:1.0', 'twin'] }), guards, resultsOf(results));
  expect(decision).toMatchObject({ action, skipped });
});

test.each([
  ['passes', SIZE, passed(), [], []],
  ['fails, with no Gate to read it', SIZE, failed(), [], [['failed', 'retry']]],
  ['fails, and a Gate reads its signal', SIZE, failed(), [gate('g', 'big')], []],
  [
    'fails, and a Gate lists it but reads none of its signals',
    SIZE,
    failed(),
    [gate('g', 'always')],
    [['failed', 'retry']],
  ],
  ['is skipped', SIZE, SKIPPED, [gate('g', 'big')], [['skipped', PERSON]]],
  ['is optional and fails', { ...SIZE, required: false }, failed(), [], []],
  ['is optional and is skipped', { ...SIZE, required: false }, SKIPPED, [], []],
  [
    'is optional and waits for a person',
    { ...SIZE, required: false },
    undefined,
    [],
    [['unanswered', PERSON]],
  ],
])('the objections of a Guard that %s', (_, due, result, gates, expected) => {
  const objections = guardObjections([due], gates, resultsOf(result ? { size: result } : {}));
  expect(objections.map(({ from, action }) => [from, action])).toEqual(expected);
});

test('an earlier Gate decides again only when a Guard that it reads has newly failed', () => {
  const gates = ['in_flight', 'post_run', 'continuous'].map((stage) => gate(stage, 'big', { stage }));
  const due = (newlyFailed) => gatesDue('post_run', { gates }, newlyFailed).map(({ id }) => id);
  expect(due([])).toEqual(['post_run']);
  expect(due([guard('other', ['big'])])).toEqual(['post_run']);
  expect(due([SIZE])).toEqual(['in_flight', 'post_run']);
});

describe('several objections', () => {
  const results = resultsOf({ size: failed({ big: true }) });
  const from = (id, then, reviewers = []) =>
    gateObjection(decideGate(gate(id, 'big', { then, reviewers }), [SIZE], results), results);
  const [question] = guardObjections([guard('expert')], [], results);

  test.each([
    [[], 'proceed'],
    [['pause', 'additional_validation'], 'pause'],
    [['retry', 'human_approval_required'], 'retry'],
    [['stop_and_escalate', 'stop'], 'stop_and_escalate'],
  ])('the most severe of %j is %s', (actions, expected) => {
    expect(mostSevere(actions.map((action) => from('g', action)))).toBe(expected);
  });

  test("a Guard's question waits while a Gate asks for a revision", () => {
    expect(requestFor([question, from('a', 'pause')])).toMatchObject({ action: 'pause', guards: [] });
  });

  test('a review comes before a pause, names each reviewer and finding once, and says what it overrules', () => {
    expect(requestFor([from('a', 'pause', ['lead']), from('b', PERSON, ['lead']), question])).toMatchObject({
      action: PERSON,
      gates: ['b', 'a'],
      guards: ['expert'],
      reviewers: ['lead'],
      findings: 'size: Too large.',
      reasons: expect.arrayContaining(['Gate a asks for a revision; approving overrules it.']),
    });
  });
});
