import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planFile } from '../../core/loop/plan-file';
import { BUGGY, FIX, agent, isolatedLoop, loop, model, patchTo, testFile } from '../support/loop';
import { tempFolder } from '../support/project';

const GREEN = { ...BUGGY, ...FIX };
const TAX = { 'tax.js': 'function taxFor(n) { return n / 10; }\nexports.taxFor = taxFor;\n' };
const TOTAL = { 'total.js': "exports.total = (n) => n + require('./tax').taxFor(n);\n" };
const TOTAL_TEST = {
  'total.test.js': testFile('total', { totals: 'assert.strictEqual(it.total(10), 11);' }),
};

const TASKS = [
  {
    id: 'tax',
    description: 'Add taxFor',
    creates: { files: ['tax.js'], symbols: [{ file: 'tax.js', name: 'taxFor' }] },
  },
  { id: 'test', description: 'Test total', depends_on: ['tax'], creates: { files: ['total.test.js'] } },
  { id: 'total', description: 'Add total', depends_on: ['test'], creates: { files: ['total.js'] } },
];
const planned = (tasks, more = {}) => ({ say: JSON.stringify({ tasks }), ...more });
const planPath = (tasks) => join(tempFolder({ 'plan.json': JSON.stringify({ tasks }) }), 'plan.json');
const WORK = [{ write: TAX }, { write: TOTAL_TEST }, { write: TOTAL }];
const tasksOf = (run) => run.of('task').map(({ task, state }) => `${task} ${state}`);

describe('a goal with a plan', () => {
  test('runs its three tasks in order, after a plan with an invented symbol was refused', async () => {
    const invented = [{ id: 'a', description: 'x', symbols: [{ file: 'add.js', name: 'addAll' }] }];
    const cog = agent('c', [
      planned(invented, { write: { 'early.js': 'code' } }),
      planned(TASKS.toReversed()),
      ...WORK,
    ]);
    const it = loop([cog], { files: GREEN });
    const run = await it.run('Add tax to the total');
    expect(run.of('plan').map(({ outcome }) => outcome)).toEqual(['unresolved', 'ok']);
    expect(cog.prompts()[1]).toContain('addAll');
    expect(tasksOf(run).filter((line) => line.endsWith('done'))).toEqual([
      'tax done',
      'test done',
      'total done',
    ]);
    expect([run.exitCode, it.status()]).toEqual([0, '?? tax.js\n?? total.js\n?? total.test.js\n']);
  });

  test('a task whose promises an earlier one has kept needs no change of its own', async () => {
    const cog = agent('c', [{ write: { ...TAX, ...TOTAL_TEST, ...TOTAL } }, {}]);
    const run = await loop([cog], { files: GREEN }).run('--plan', planPath(TASKS));
    expect([run.end.outcome, run.end.files.length, cog.prompts().length]).toEqual(['resolved', 3, 3]);
  });

  test('a task that promises nothing is not done by changing nothing', async () => {
    const run = await loop([agent('c', [{}])], { files: GREEN }).run(
      '--plan',
      planPath([{ id: 'a', description: 'x' }]),
    );
    expect(tasksOf(run)).toEqual(['a running', 'a failed']);
  });

  test('a finished task that a Guard keeps sending back escalates, and ends', async () => {
    const cogs = ['cheap', 'dear'].map((id) => agent(id, [{ write: TAX }]));
    const it = loop(cogs, { files: GREEN, guards: { lint: { run: 'exit 1' } } });
    const run = await it.run('--plan', planPath(TASKS.slice(0, 1)));
    expect(run.of('attempt').map(({ cog }) => cog)).toEqual(['cheap', 'cheap', 'dear', 'dear']);
    expect([run.end.outcome, run.end.cause]).toEqual(['unresolved', undefined]);
  });

  test('is verified with its own manifests, so that `setup` leaves its packages installed', async () => {
    const cog = agent('c', [{ write: { ...TAX, ...TOTAL, ...TOTAL_TEST, 'package.json': '{}' } }]);
    const run = await loop([cog], { files: GREEN, setup: 'node -v' }).run('Add tax', '--no-plan');
    const setups = run.of('activity').filter(({ doing }) => doing === 'setup');
    expect([run.end.outcome, setups.length]).toEqual(['resolved', 1]);
  });

  test('pays for no code while its plans are refused', async () => {
    const cycle = [
      { id: 'a', description: 'x', depends_on: ['b'] },
      { id: 'b', description: 'y', depends_on: ['a'] },
    ];
    const run = await loop([agent('c', [planned([]), planned(cycle)])], { files: GREEN }).run('Goal');
    expect(
      run
        .of('plan')
        .map(({ outcome }) => outcome)
        .slice(0, 2),
    ).toEqual(['schema', 'cycle']);
    expect([run.exitCode, run.of('attempt')]).toEqual([1, []]);
  });

  test('a task that does not create what it promised fails, and blocks those that depend on it', async () => {
    const it = loop([agent('c', [{ write: { 'tax.js': '// taxFor\n' } }])], { files: GREEN });
    const run = await it.run('--plan', planPath(TASKS));
    expect(tasksOf(run)).toEqual(['tax running', 'tax failed', 'test blocked', 'total blocked']);
    expect([run.exitCode, it.status()]).toEqual([1, '']);
  });

  test('the last task must mend what earlier ones broke', async () => {
    const cog = agent('c', [
      ...WORK.slice(0, 2),
      { write: { 'total.js': 'exports.total = () => 0;\n' } },
      WORK[2],
    ]);
    const run = await loop([cog], { files: GREEN }).run('Goal', '--plan', planPath(TASKS));
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([true, true, false, true]);
  });

  test('can be read and edited before it runs', async () => {
    const it = loop([agent('c', [planned(TASKS.slice(0, 1)), ...WORK])], { files: GREEN });
    const { exitCode, end } = await it.run('Goal', '--plan-only');
    const file = planFile(it.root, end.run);
    expect([exitCode, JSON.parse(readFileSync(file, 'utf8')).tasks.length]).toEqual([3, 1]);
    writeFileSync(file, '{"tasks": [');
    expect((await it.cli('review', end.run, 'approve')).exitCode).toBe(3);
    writeFileSync(file, JSON.stringify({ tasks: TASKS }));
    expect((await it.cli('review', end.run, 'approve')).end.files).toHaveLength(3);
  });

  test('goes back to the planner as it was edited, and resuming it is an approval on record', async () => {
    const plan = (description) => JSON.stringify({ tasks: [{ id: 'fix', description }] });
    const cog = await model('m', [plan('Mend it'), plan('Mend the sum, briefly'), patchTo('a + b')]);
    const it = loop([cog]);
    const { run } = (await it.run('Goal', '--plan-only')).end;
    writeFileSync(planFile(it.root, run), plan('Mend the sum'));
    await it.cli('review', run, 'revise', 'Be brief.');
    expect(cog.prompts()[1]).toMatch(/Mend the sum.*Be brief/);
    const resumed = await it.cli('resume', run);
    expect([resumed.of('review')[0].decision, resumed.exitCode]).toEqual(['approve', 0]);
  });
});

describe('a finished goal', () => {
  const finish = (write, files, start = loop) =>
    start([agent('c', [{ write }])], { files }).run('Goal', '--no-plan');

  test('need not fix tests that were failing already', async () => {
    expect((await finish({ ...TAX, ...TOTAL, ...TOTAL_TEST }, BUGGY, isolatedLoop)).end.outcome).toBe(
      'resolved',
    );
  });

  test('breaks no test', async () => {
    expect((await finish({ ...TAX, ...BUGGY }, GREEN)).end.outcome).toBe('unresolved');
  });

  test.each([
    ['no test', TAX],
    [
      'a test that passes on the starting code too',
      { ...TAX, 'idle.test.js': testFile('add', { idles: '' }) },
    ],
  ])('with %s is unverified', async (_, write) => {
    const run = await finish(write, GREEN);
    expect([run.exitCode, run.of('wait')[0].stage]).toEqual([3, 'unverified']);
  });
});
