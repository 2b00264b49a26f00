import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { events, record } from '../../test/support/records';
import { getGate, loadCatalogue } from '../spec/catalogue';
import { replayGate } from './replay';
import { tryGate } from './try';

const catalogue = loadCatalogue();
const confidence = getGate(catalogue, 'low-confidence-review');
const claims = getGate(catalogue, 'unsupported-claims-revision');

test.each([
  [['schema_valid=false'], [], true, [true, null]],
  [['schema_valid=TRUE', 'unsupported_claims=0'], [], false, [false, false]],
  [['schema_valid=true', 'unsupported_claims=1e1'], [], true, [false, true]],
  [['schema_valid=true'], [], null, [false, null]],
  [['schema_valid=false', 'unsupported_claims=0'], ['schema-guard'], null, [null, false]],
])('%j with %j skipped is %s', (assignments, skipped, holds, clauses) => {
  const trial = tryGate(catalogue, claims, assignments, skipped);
  expect([trial.holds, trial.clauses.map((clause) => clause.holds)]).toEqual([holds, clauses]);
});

test.each(['high', '', '0x1', '0,5'])('%j for a number is undecided, as in a run, and says why', (text) => {
  expect(tryGate(catalogue, confidence, [`confidence=${text}`])).toMatchObject({
    holds: null,
    action: 'human_review_required',
    warnings: [expect.stringContaining('takes a number')],
  });
});

test('a mistyped name is an error that suggests the right one', () => {
  expect(() => tryGate(catalogue, confidence, ['confidance=1'])).toThrow(
    'No Guard of this Gate reports `confidance`. Did you mean `confidence`?',
  );
  expect(() => tryGate(catalogue, confidence, ['confidence'])).toThrow('name=value');
  expect(() => tryGate(catalogue, confidence, [], ['lint'])).toThrow('lists no Guard `lint`');
});

/** An attempt whose confidence was this, under the Gate as it is built in. */
function judged(attempt, value, { active = true } = {}) {
  const at = { attempt, stage: 'post_run', signals: { confidence: value } };
  const action = value < 0.8 ? 'human_review_required' : 'proceed';
  return [
    events.attempt({ attempt }),
    events.guard({ ...at, guard: 'confidence-guard' }),
    ...(active ? [events.gate({ ...at, gate: confidence.id, holds: value < 0.8, action })] : []),
  ];
}

test('a replay names the decisions that an edit changes, and no others', async () => {
  const { root } = project({}, { git: false });
  const run = await record(root, [events.start(), ...judged(1, 0.5), ...judged(2, 0.85)]);
  await record(root, [events.start(), ...judged(1, 0.99)]);
  expect(replayGate(root, catalogue, confidence)).toMatchObject({ runs: 2, decisions: 3, changed: [] });
  expect(replayGate(root, catalogue, { ...confidence, when: 'confidence < 0.9' }).changed).toMatchObject([
    { run, attempt: 2, was: 'proceed', now: 'human_review_required', signals: { confidence: 0.85 } },
  ]);
});

test('a Gate that was not active is replayed on the Guards that ran', async () => {
  const { root } = project({}, { git: false });
  await record(root, [
    events.start(),
    ...judged(1, 0.5, { active: false }),
    ...judged(2, 0.9, { active: false }),
  ]);
  expect(replayGate(root, catalogue, confidence).changed).toMatchObject([{ attempt: 1, was: null }]);
});

test('signals that the record lacks or hides are not taken for a different decision', async () => {
  const { root } = project({}, { git: false });
  await record(root, [events.start(), ...judged(1, '[redacted]')]);
  expect(replayGate(root, catalogue, confidence)).toMatchObject({ changed: [], unknown: 1 });
  expect(replayGate(root, catalogue, claims)).toMatchObject({
    changed: [],
    missing: ['schema-guard', 'source-grounding-guard'],
  });
});
