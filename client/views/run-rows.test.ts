import { expect, test } from 'vitest';
import { trimmed } from '../../core/track/include';
import { summaryOf } from '../../core/track/summary';
import { viewOf } from '../../core/track/view';
import { events as made } from '../../test/support/records';
import { runChildren, runRows } from './run-rows';

const at = '2026-01-01T00:00:00.000Z';
const target = { root: '/project', run: 'r1' };
const start = { type: 'start', run: 'r1' };
const view = (...events) => viewOf([start, ...events].map((event) => ({ at, ...event })));
const guard = (id, result) => ({
  type: 'guard',
  stage: 'preflight',
  guard: id,
  required: false,
  ms: 1,
  ...result,
});
const passed = { status: 'passed', signals: {}, findings: '' };

test('a stage with a skipped Guard does not look like one that passed', async () => {
  const stageOf = (second) => runChildren(view(guard('a', passed), guard('b', second)), target)[1];
  const [clean, partial] = [stageOf(passed), stageOf({ status: 'skipped', reason: 'No command.' })];
  expect([clean.description, partial.description]).toEqual(['2 passed', '1 skipped · 1 passed']);
  expect(partial.icon.id).not.toBe(clean.icon.id);
  expect((await partial.children()).map(({ icon }) => icon.id)).toEqual([clean.icon.id, partial.icon.id]);
});

test('rows keep their keys as the run goes on', () => {
  const events = [
    guard('a', passed),
    { type: 'attempt', attempt: 1, cog: 'small', before: 'c1' },
    { type: 'escalation', attempt: 1, from: 'small', to: 'large', reason: 'same patch, same failure' },
    { type: 'attempt', attempt: 2, cog: 'large', before: 'c1' },
  ];
  const keys = (count) => runChildren(view(...events.slice(0, count)), target).map(({ key }) => key);
  for (let count = 1; count < events.length; count++)
    expect(keys(count + 1).slice(0, -1)).toEqual(keys(count));
});

test('a pause offers no approval', async () => {
  const request = {
    stage: 'post_run',
    reasons: [],
    gates: [],
    guards: [],
    reviewers: [],
    signals: {},
    findings: '',
  };
  const end = { type: 'end', run: 'r1', outcome: 'waiting', files: [] };
  const answersTo = async (action) =>
    (await runChildren(view({ type: 'wait', ...request, action }, end), target)[0].children()).map(
      ({ label }) => label,
    );
  expect(await answersTo('human_review_required')).toContain('Approve');
  expect(await answersTo('pause')).not.toContain('Approve');
});

test('of 1,000 runs few are drawn at once, and each can be reached', async () => {
  const summaries = Array.from({ length: 1_000 }, (_, index) => ({ ...summaryOf(view()), run: `r${index}` }));
  const top = runRows('/project', summaries, () =>
    Promise.reject(new Error('No record is read for a list.')),
  );
  expect(top).toHaveLength(51);
  const older = await Promise.all((await top.at(-1).children()).map(async (page) => page.children()));
  expect([...top.slice(0, -1), ...older.flat()].map(({ key }) => key)).toEqual(
    summaries.map(({ run }) => run),
  );
});

test('of 1,020 attempts few are drawn at once, and each can be reached', () => {
  const numbers = Array.from({ length: 1_020 }, (_, index) => index + 1);
  const attempts = numbers.map((attempt) => ({ type: 'attempt', attempt, cog: 'small', before: 'c1' }));
  const rows = runChildren(view(...attempts), target).slice(1);
  expect(rows).toHaveLength(19 + 70);
  expect(rows[1].label).toBe('Attempts 51 to 100');
  const reached = rows.flatMap((row) => (row.target ? [row] : row.children()));
  expect(reached.map((row) => row.target.attempt)).toEqual(numbers);
});

test('a plan that waits shows why it was refused, and not the path of its file', () => {
  const asked = { stage: 'plan', reasons: ['Read /state/plan.json'], gates: [], reviewers: [], signals: {} };
  const firstRowAfter = (check) =>
    runChildren(
      view(
        { type: 'plan', warnings: [], tasks: [], ...check },
        { type: 'wait', ...asked, findings: '' },
        { type: 'end', run: 'r1', outcome: 'waiting', files: [] },
      ),
      target,
    )[0].children()[0].label;
  expect(firstRowAfter({ outcome: 'ok', problems: [] })).toBe('Read or edit the plan');
  expect(firstRowAfter({ outcome: 'cycle', problems: ['a needs a.'] })).toBe('a needs a.');
});

test("an unresolved run shows the Cog's last words, unless its Track leaves them out", () => {
  const run = [
    made.attempt(),
    made.reply({ said: 'Blocked: no\ndatabase', blocked: true }),
    made.end({ outcome: 'unresolved', files: [] }),
  ];
  const lastWords = (bodies) => runChildren(view(...bodies), target).find(({ key }) => key === 'last-words');
  expect(lastWords(run).label).toMatch(/^Blocked: no/);
  expect(lastWords(run).tooltip).toContain('no\ndatabase');
  expect(lastWords(trimmed(run, { include: [] }))).toBeUndefined();
});
