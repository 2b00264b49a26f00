import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { LOOP_STATES } from '../../core/spec/words';
import { loadCatalogue } from '../../core/spec/catalogue';
import { lineOf } from '../../core/track/log';
import { runsFolder } from '../../core/track/paths';
import { gatehouse } from '../support/cli';
import { project, tempFolder } from '../support/project';
import { events, timed, writeLog } from '../support/records';

const json = async (root, ...args) => JSON.parse((await gatehouse(root, [...args, '--json'])).stdout);

// The fixture is a real run's record. Never make it again: a change of format adds a folder beside it.
test('a record made by release 0.1 opens', async () => {
  const { root } = project({}, { git: false });
  cpSync('test/fixtures/record-format-1', runsFolder(root), { recursive: true });
  expect((await json(root, 'runs')).runs).toMatchObject([{ status: 'resolved', attempts: 4 }]);
  expect(await json(root, 'stats')).toMatchObject({ runs: 1, repeats: 2 });
  const report = await json(root, 'report');
  expect(report.attempts.map(({ state }) => state)).toEqual(['progress', 'thrashing', 'stalled', 'resolved']);
  expect(report.events.filter(({ type }) => type === 'notice')).toEqual([]);
  for (const args of [['--diffs'], ['--format', 'markdown'], ['--format', 'html']]) {
    expect((await gatehouse(root, ['report', ...args])).stdout).toContain('+exports.tax');
  }
  // An old run must not count in the table of what today's gates have rejected.
  rmSync(runsFolder(root), { recursive: true });
});

test('the records of a run and of a gated change, made by release 0.2, open', async () => {
  const { root } = project({}, { git: false });
  cpSync('test/fixtures/record-format-2', runsFolder(root), { recursive: true });
  const [gated, run] = (await json(root, 'runs')).runs;
  expect([gated.status, run.status]).toEqual(['resolved', 'resolved']);
  const report = await json(root, 'report', run.run);
  expect(report.attempts.map(({ state }) => state)).toEqual(['progress', 'rejected', 'resolved']);
  expect(report.events.find(({ type }) => type === 'wait').located).toMatchObject([
    { path: 'add.js', line: 1 },
  ]);
  expect((await json(root, 'report', gated.run)).gates.length).toBeGreaterThan(0);
  rmSync(runsFolder(root), { recursive: true });
});

test('with no runs, the commands say how to start one', async () => {
  const { root } = project({}, { git: false });
  for (const [command, exitCode] of Object.entries({ runs: 0, stats: 0, report: 2 })) {
    const result = await gatehouse(root, [command]);
    expect([result.exitCode, result.stdout + result.stderr]).toEqual([
      exitCode,
      expect.stringContaining('gatehouse run'),
    ]);
  }
});

test('an interrupted run is shown as such, with the ways on', async () => {
  const { root } = project({}, { git: false });
  writeLog(root, timed([events.start(), events.attempt()]), 'abc123');
  expect((await gatehouse(root, ['runs'])).stdout).toMatch(/abc123 +! Interrupted/);
  expect((await gatehouse(root, ['report', 'abc'])).stdout).toMatch(/resume abc123\n.*review abc123 stop/);
});

test('in JSON, an unknown cost is null', async () => {
  const { root } = project({}, { git: false });
  writeLog(root, timed([events.start(), events.reply(), events.reply({ cost_usd: null })]));
  const costs = [
    (await json(root, 'runs')).runs[0].cost,
    (await json(root, 'report')).cost,
    (await json(root, 'stats')).spend,
  ];
  expect(costs).toMatchObject(costs.map(() => ({ usd: null, known_usd: 0.25 })));
});

test('a newer format is refused by name', async () => {
  const { root } = project({}, { git: false });
  writeLog(root, timed([events.start({ format: 99 })]));
  const { exitCode, stderr } = await gatehouse(root, ['report']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('format 99')]);
});

test('the table of gates fails while any outcome is never seen', async () => {
  const verdicts = [
    'ok',
    'truncated',
    'empty_content',
    'refusal',
    'error_body',
    'transport',
    'request_error',
  ];
  const all = [
    { type: 'tree', start: 'c1', step: 'c1' },
    ...verdicts.map((verdict) => events.reply({ verdict })),
    ...['ok', 'schema', 'cycle', 'unresolved'].map((outcome) => events.plan({ outcome })),
    ...LOOP_STATES.map((state) => events.iteration({ state })),
    ...['applied', 'refused'].map((outcome) => events.patch({ outcome })),
    { type: 'restore', to: 'c1', undo: 'c2' },
    ...[...loadCatalogue().gates.values()].flatMap(({ id, when, then, otherwise }) => [
      events.gate({ gate: id, holds: true, action: then }),
      ...(when === 'always' ? [] : [events.gate({ gate: id, action: otherwise })]),
    ]),
  ];
  const folder = tempFolder();
  const table = (some) => {
    writeFileSync(join(folder, 'run.jsonl'), timed(some).map(lineOf).join(''));
    return execa(process.execPath, ['--import', 'tsx', 'scripts/gate-table.ts', folder], { reject: false });
  };
  expect((await table(all)).exitCode).toBe(0);
  // An undecided Gate also asks for a review, which shows nothing about its condition.
  const undecided = (event) =>
    event.gate === 'test-change-review' && event.holds ? { ...event, holds: null } : event;
  const { exitCode, stderr } = await table(all.filter(({ state }) => state !== 'flaky').map(undecided));
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('loop-controller, test-change-review.')]);
});
