import { expect, test } from 'vitest';
import { newGate, newGuard } from '../../core/setup/templates';
import { BUGGY, FIX, add, agent, loop, model, patchTo } from '../support/loop';

const decisionOf = (result, id) => result.of('gate').findLast(({ gate }) => gate === id);
const verdict = (passed, signals = {}) =>
  JSON.stringify({ passed, signals, findings: passed ? '' : 'No cache was added.' });

test.each([
  ['Confidence: 0.9', 'proceed', false],
  ['Confidence: 0.4', 'human_review_required', true],
  ['Done.', 'human_review_required', null],
])('low-confidence-review on "%s": %s', async (said, action, holds) => {
  const cog = await model('m', [`${patchTo('a + b')}\n${said}`]);
  const result = await loop([cog], { gates: ['low-confidence-review'] }).run();
  expect(decisionOf(result, 'low-confidence-review')).toMatchObject({ action, holds });
  expect(result.exitCode).toBe(action === 'proceed' ? 0 : 3);
});

test.each([
  [0, '{}', 'proceed'],
  [1, '{}', 'pause'],
  [0, '{', 'pause'],
])('unsupported-claims-revision on %i claims and the JSON %s: %s', async (claims, json, action) => {
  const worker = agent('a', [{ write: { ...FIX, 'data.json': json }, say: 'I added a cache.' }]);
  const judge = await model('judge', [verdict(claims === 0, { unsupported_claims: claims })]);
  const result = await loop([worker, judge], { gates: ['unsupported-claims-revision'] }).run();
  expect(decisionOf(result, 'unsupported-claims-revision')).toMatchObject({
    action,
    signals: { unsupported_claims: claims, schema_valid: json === '{}' },
  });
  expect(judge.prompts()[0]).toMatch(/I added a cache\.[^]*a \+ b/);
});

test.each([
  [true, 'proceed'],
  [false, 'expert_review_required'],
])('consensus-disagreement-review when an agent that judges says %s: %s', async (passed, action) => {
  const first = await model('m', [patchTo('a + b'), verdict(true)]);
  const second = agent('a', [{ say: verdict(passed), write: { 'notes.txt': 'A judge was here.' } }]);
  const { run, status } = loop([first, second], { gates: ['consensus-disagreement-review'] });
  expect(decisionOf(await run(), 'consensus-disagreement-review').action).toBe(action);
  expect(status()).not.toContain('notes.txt');
});

test('release-approval waits for a person, whose word is the human Guard', async () => {
  const { run, cli, read } = loop([agent('a', [{ write: FIX }])], { gates: ['release-approval'] });
  const waiting = await run();
  expect(decisionOf(waiting, 'release-approval').action).toBe('human_approval_required');
  const result = await cli('review', waiting.end.run, 'approve', '--signal', 'high_risk=true');
  expect(result.of('guard').find(({ guard }) => guard === 'expert-sampling-guard')).toMatchObject({
    status: 'passed',
    signals: { expert_approved: true, high_risk: true },
  });
  expect([result.end.outcome, read('add.js')]).toEqual(['resolved', FIX['add.js']]);
});

test('quality-drift-review follows the trend of earlier runs', async () => {
  const cog = await model('m', ['a + b', 'a + b', 'a * b', 'a * b', 'a + b'].map(patchTo));
  const { run, cli, write, read } = loop([cog], { limits: { attempts: 1 } });
  const again = () => {
    write(BUGGY);
    return run();
  };
  for (let earlier = 0; earlier < 4; earlier++) await again();
  write({ 'gatehouse.yaml': `${read('gatehouse.yaml')}gates: [quality-drift-review]\n` });
  const falling = await again();
  expect(decisionOf(falling, 'quality-drift-review')).toMatchObject({
    holds: true,
    action: 'expert_review_required',
    signals: { regression_rate: 1 },
  });
  await cli('review', falling.end.run, 'approve');
  const steady = await cli('review', (await again()).end.run, 'approve');
  expect(decisionOf(steady, 'quality-drift-review')).toMatchObject({
    action: 'proceed',
    signals: { regression_rate: 0, outcome_met: true },
  });
  expect(steady.end.outcome).toBe('resolved');
});

test('a new Gate reads loop-guard, and a new Guard reports through its command', async () => {
  const files = {
    ...BUGGY,
    'specs/gates/large.yaml': newGate('large'),
    'specs/guards/count.yaml': newGuard('count'),
    'count.js':
      "console.log(JSON.stringify({ problems: JSON.parse(require('fs').readFileSync(0)).files.length }))",
  };
  const cog = agent('a', [{ write: { 'add.js': add('a + b') + '//\n'.repeat(200) } }]);
  const result = await loop([cog], {
    files,
    gates: ['large'],
    guards: { count: { run: 'node count.js' } },
  }).run();
  expect(decisionOf(result, 'large')).toMatchObject({
    action: 'human_review_required',
    signals: { attempt: 1, files_changed: 1, lines_changed: 202 },
  });
  expect(result.of('guard').find(({ guard }) => guard === 'count').signals).toEqual({ problems: 1 });
});

test("a Gate of the user's reads report-quality-guard's judge", async () => {
  const gate = 'id: poor\nname: Poor\nguards: [report-quality-guard]\nwhen: quality < 0.5\nthen: stop\n';
  const cog = await model('m', [patchTo('a + b'), verdict(false, { quality: 0.2, ungrounded_figures: 1 })]);
  const { run, status } = loop([cog], {
    files: { ...BUGGY, 'specs/gates/poor.yaml': gate },
    gates: ['poor'],
  });
  expect(decisionOf(await run(), 'poor')).toMatchObject({ action: 'stop', signals: { quality: 0.2 } });
  expect(status()).toBe('');
});
