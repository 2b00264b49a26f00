import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { add, agent, BUGGY, FIX, loop, model, patchTo, replaceBlock, testFile } from '../support/loop';
import { tempFolder } from '../support/project';

const writes = (...expressions) =>
  expressions.map((expression) => ({ write: { 'add.js': add(expression) } }));

describe('attempts', () => {
  test('a cut-off reply changes nothing, a wrong patch is restored, the right one stays', async () => {
    let afterCutOff;
    const cog = await model('m', [
      { text: patchTo('a + b'), finish: 'length' },
      async () => ((afterCutOff = it.read('add.js')), patchTo('a * b')),
      patchTo('a + b'),
    ]);
    const it = loop([cog]);
    const run = await it.run();
    expect(run.of('reply').map(({ verdict }) => verdict)).toEqual(['truncated', 'ok', 'ok']);
    expect(afterCutOff).toBe(BUGGY['add.js']);
    expect(run.states).toEqual(['m progress', 'm resolved']);
    expect([run.exitCode, run.end.outcome, it.status()]).toEqual([0, 'resolved', ' M add.js\n']);

    await it.cli('checkpoint', 'prune', '--all');
    await it.cli('checkpoint', 'restore', run.end.undo);
    expect(it.status()).toBe('');
  });

  test('a Cog that stalls hands over, and the next is told what was tried', async () => {
    const [weak, strong] = [agent('weak', writes('a * b')), agent('strong', [{ write: FIX }])];
    const run = await loop([weak, strong]).run();
    expect(run.states).toEqual(['weak progress', 'weak stalled', 'strong resolved']);
    expect(run.of('escalation')).toMatchObject([
      { from: 'weak', to: 'strong', reason: 'same patch, same failure' },
    ]);
    expect(strong.prompts()[0]).toContain('a * b');
  });

  test('thrashing is said to the Cog, and ends the run with the tree as it was', async () => {
    const cog = agent('c', writes('(a - b)', '-b + a'));
    const it = loop([cog]);
    const run = await it.run();
    expect(run.states).toEqual(['c thrashing', 'c thrashing']);
    expect(cog.prompts()[1]).toContain('made no difference');
    expect([run.exitCode, run.end.outcome, it.status()]).toEqual([1, 'unresolved', '']);
  });

  test('a refused patch is explained, and silence escalates', async () => {
    const cog = await model('m', [replaceBlock('add.js', add('a  -  b'), add('a + b')), 'No idea.']);
    const run = await loop([cog, agent('idle', [{}])]).run();
    expect(run.states).toEqual(['m no_output', 'm no_output', 'idle no_output', 'idle no_output']);
    expect(run.of('patch')[0].outcome).toBe('refused');
    expect(cog.prompts()[1]).toContain(run.of('patch')[0].reason.slice(0, 20));
  });

  test('independent bugs are fixed one attempt at a time', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const files = Object.fromEntries(
      names.flatMap((name) => [
        [`${name}.js`, 'exports.ok = false;\n'],
        [`${name}.test.js`, testFile(name, { [`is ${name}`]: 'assert.ok(it.ok);' })],
      ]),
    );
    const it = loop(
      [
        agent(
          'c',
          names.map((name) => ({ write: { [`${name}.js`]: 'exports.ok = true;\n' } })),
        ),
      ],
      { files },
    );
    const run = await it.run();
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([true, true, true, true, true]);
    expect(run.end.files).toHaveLength(5);
  });

  test('works with no repository', async () => {
    const it = loop([agent('c', [{ write: { 'junk.txt': 'x', 'add.js': add('0') } }, { write: FIX }])], {
      git: false,
    });
    expect((await it.run()).exitCode).toBe(0);
    expect(existsSync(join(it.root, 'junk.txt'))).toBe(false);
  });
});

describe('what counts as a pass', () => {
  test('a lucky pass resolves nothing, and flaky tests end the run without escalating', async () => {
    const counter = JSON.stringify(join(tempFolder({ n: '' }), 'n'));
    const body = `const fs = require('fs'); fs.appendFileSync(${counter}, 'x'); assert.ok(fs.statSync(${counter}).size % 2 && fs.statSync(${counter}).size > 1);`;
    const files = { 'add.js': add('a'), 'add.test.js': testFile('add', { 'coin toss': body }) };
    const it = loop([agent('c', writes('b')), agent('next', [{}])], { files });
    const run = await it.run();
    expect(run.states).toEqual(['c flaky', 'c flaky']);
    expect(run.end.reason).toContain('coin toss');
    expect(it.status()).toBe('');
  });

  test('skipping or deleting the failing test is no fix', async () => {
    const skip = { 'add.test.js': BUGGY['add.test.js'].replace("test('", "test.skip('") };
    const it = loop([agent('c', [{ write: skip }, { write: { 'add.test.js': null } }, { write: FIX }])]);
    const run = await it.run();
    expect(run.of('iteration').map(({ kept }) => kept)).toEqual([false, false, true]);
    expect(it.status()).toBe(' M add.js\n');
  });

  const withManifests = () =>
    agent('c', [{ write: { 'package.json': '{}', 'add.js': add('0') } }, { write: FIX }]);

  test('a pass after a restored manifest is unverified', async () => {
    const it = loop([withManifests()]);
    const run = await it.run();
    expect([run.exitCode, run.of('wait')[0].stage]).toEqual([3, 'unverified']);
    expect((await it.cli('review', run.end.run, 'approve')).exitCode).toBe(0);
  });

  test('a setup that fails is named as the failure', async () => {
    const run = await loop([withManifests()], { setup: 'exit 4', limits: { attempts: 1 } }).run();
    expect(run.of('tests').at(-1).failures[0].assertion).toContain('setup command `exit 4` failed');
  });

  test('setup runs when a manifest is changed and when it is restored', async () => {
    const run = await loop([withManifests()], { setup: 'node -v' }).run();
    expect(
      run
        .of('activity')
        .filter(({ doing }) => doing === 'setup')
        .map(({ attempt }) => attempt),
    ).toEqual([1, 2]);
    expect(run.exitCode).toBe(0);
  });
});

describe('runs that spend nothing', () => {
  test.each([
    ['tests that already pass', { files: { ...BUGGY, ...FIX } }, 0],
    ['a test command that cannot start', { test: 'no-such-runner' }, 2],
    [
      'a spec with an error',
      { files: { ...BUGGY, 'specs/gates/g.yaml': 'id: g\nname: G\nwhen: x\nthen: stop\n' } },
      1,
    ],
  ])('%s', async (_, settings, exitCode) => {
    const cog = agent('c', [{ write: FIX }]);
    expect((await loop([cog], settings).run()).exitCode).toBe(exitCode);
    expect(cog.prompts()).toEqual([]);
  });
});

describe('limits and faults', () => {
  test('attempts', async () => {
    const run = await loop([agent('c', writes('1', '2', '3'))], { limits: { attempts: 2 } }).run();
    expect([run.states.length, run.end.cause]).toEqual([2, 'attempts']);
  });

  test('cost', async () => {
    const cog = await model('m', [patchTo('1'), patchTo('2')], { price: { input: 1e6, output: 1e6 } });
    const run = await loop([cog], { limits: { cost_usd: 1 } }).run();
    expect([run.states.length, run.end.cause]).toEqual([1, 'cost_usd']);
  });

  test('minutes end a Cog that never does', async () => {
    const it = loop([agent('c', [{ write: { 'add.js': 'half' }, hang: true }])], {
      limits: { minutes: 0.05 },
    });
    expect([(await it.run()).end.cause, it.status()]).toEqual(['minutes', '']);
  });

  test('an outage uses up no attempt, never escalates, and can be resumed', async () => {
    let down = true;
    const reply = async () =>
      down ? { status: 503, headers: { 'retry-after-ms': '50' }, body: 'down' } : patchTo('a + b');
    const cog = await model(
      'm',
      Array.from({ length: 200 }, () => reply),
    );
    const it = loop([cog, agent('next', [{}])], { limits: { attempts: 1, outage_minutes: 0.01 } });
    const run = await it.run();
    expect([run.states, run.end.cause, run.end.resumable]).toEqual([[], 'outage', true]);
    down = false;
    expect((await it.cli('resume', run.end.run)).states).toEqual(['m resolved']);
  });

  test('a bad key of the only Cog ends the run at once', async () => {
    const body = JSON.stringify({ error: { message: 'Incorrect API key' } });
    const run = await loop([await model('m', [{ status: 401, headers: {}, body }])]).run();
    expect([run.exitCode, run.states, run.of('reply')[0].verdict]).toEqual([2, [], 'request_error']);
  });

  test('empty, refused and failed replies are no output', async () => {
    const failed = {
      status: 200,
      headers: { 'content-type': 'application/json' },
      body: '{"error":{"message":"No"}}',
    };
    const cogs = [
      await model('a', ['', { text: '', finish: 'content_filter' }]),
      await model('b', [failed, patchTo('a + b')]),
    ];
    const run = await loop(cogs).run();
    expect(run.of('reply').map(({ verdict }) => verdict)).toEqual([
      'empty_content',
      'refusal',
      'error_body',
      'ok',
    ]);
    expect(run.states).toEqual(['a no_output', 'a no_output', 'b no_output', 'b resolved']);
  });
});
