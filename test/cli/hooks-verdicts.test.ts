import { describe, expect, test } from 'vitest';
import { ADD, BROKEN, HOOKED_FILES, TESTS, WEAKENED } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';
import { jsonLines } from '../support/cli';

const failing = (name) => `require('node:test')('${name}', () => require('node:assert').equal(1, 2));\n`;
const TOKEN = `ghp_${'wV3kq9Zr2LmXo7Tn5BcYd8HsJ4fGa6Ue1PiR'}`;
const waiting = async ({ cli }) =>
  jsonLines((await cli('runs', '--json')).stdout)
    .flatMap((each) => each.runs ?? each)
    .filter(({ status }) => status === 'waiting');

test('a turn that changed nothing runs nothing, and no state is tested twice', async () => {
  const { turn, end, testRuns, turns } = hookedProject();
  expect(
    await turn({ 'server.log': '', '.cache/.gitignore': '*', '.cache/tag': '' }).then(() =>
      turn({ 'server.log': 'GET /\n' }),
    ),
  ).toEqual({});
  expect(testRuns()).toBe(0);
  expect((await turn({ 'a.txt': 'a' })).systemMessage).toMatch(/passes the tests and the Gates/);
  expect(testRuns()).toBe(2);
  expect(await end()).toEqual({});
  await turn({ 'a.txt': 'b' });
  expect(testRuns()).toBe(3);
  expect((await turns()).slice(1)).toMatchObject([
    { state: 'unchanged' },
    { state: 'passed' },
    { state: 'passed' },
  ]);
  expect((await turns())[1].point).toBeUndefined();
});

test('an agent that thrashes is let go, and the next turn is not blamed', async () => {
  const { turn, end, read, turns } = hookedProject();
  expect((await turn({ 'add.js': BROKEN })).reason).toMatch(/breaks 1 test:\n- add\.test\.js:6 adds/);
  expect((await end({ 'add.js': `${BROKEN}// 1\n` })).decision).toBe('block');
  const last = await end({ 'add.js': `${BROKEN}// 2\n` });
  expect(last).toEqual({ systemMessage: expect.stringMatching(/thrashing: different patch, same failure/) });
  expect(read('add.js')).toContain('// 2');

  const next = await turn({ 'a.txt': 'a' });
  expect(next).toEqual({
    systemMessage: expect.stringMatching(/already failing: adds[^]*Still open from claude's turn 1/),
  });
  expect((await turn({ 'add.js': ADD })).systemMessage).not.toMatch(/Still open/);
  expect((await turns())[0]).toMatchObject({ state: 'failed', settled: 'mended', open: false });
});

test('a turn that was sent back to an agent that had gone stays open', async () => {
  const { turn, conversation } = hookedProject();
  await turn({ 'add.js': BROKEN });
  expect((await conversation('two').turn({ 'a.txt': 'a' })).systemMessage).toMatch(
    /Still open.*breaks 1 test/,
  );
});

test('an old failure and a new failing test send nothing back', async () => {
  const { turn } = hookedProject({ 'old.test.js': failing('old') });
  expect(await turn({ 'new.test.js': failing('new') })).toEqual({
    systemMessage: expect.stringMatching(/1 new test fails: new\.\n1 test was already failing: old\./),
  });
});

test('a weakened test stays open through later turns, and declining takes back only its turn', async () => {
  const set = hookedProject();
  const { turn, conversation, cli, read, turns } = set;
  expect(await turn({ 'add.test.js': WEAKENED })).toEqual({
    systemMessage: expect.stringMatching(/needs your review/),
  });
  const [{ run }] = await turns();
  const open = new RegExp(`Still open.*add\\.test\\.js.*review ${run} approve`);
  expect((await turn()).systemMessage).toMatch(open);
  expect((await conversation('two').turn({ 'a.txt': 'a' })).systemMessage).toMatch(open);
  expect((await turn({ 'add.test.js': `${WEAKENED}\n// The end.\n` })).systemMessage).toMatch(open);
  expect(await waiting(set)).toMatchObject([{ run }]);

  expect((await cli('review', run, 'decline')).stdout).toMatch(/Undid claude's turn 1/);
  expect([read('add.test.js'), read('a.txt')]).toEqual([`${TESTS}\n// The end.\n`, 'a']);
  expect(await turn()).toEqual({});
});

test('a decline that later work is in the way of leaves the finding open', async () => {
  const { turn, cli, write, turns } = hookedProject();
  await turn({ 'add.test.js': WEAKENED });
  write({ 'add.test.js': WEAKENED.replace('0, 0), 0', '1, 0), 1') });
  const [{ run }] = await turns();
  expect(await cli('review', run, 'decline')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/add\.test\.js/),
  });
  await cli('checkpoint', 'prune', '--all');
  expect((await turn()).systemMessage).toMatch(/Still open/);
  expect((await cli('review', run, 'approve')).exitCode).toBe(0);
  expect(await turn()).toEqual({});
});

test('a finding ends when its turn is undone, or a later turn mends it', async () => {
  const set = hookedProject();
  await set.turn({ 'add.test.js': WEAKENED });
  await set.cli('undo');
  expect(await waiting(set)).toEqual([]);
  await set.turn({ 'add.test.js': WEAKENED });
  expect((await set.turn({ 'add.test.js': TESTS })).systemMessage).not.toMatch(/Still open/);
  expect(await waiting(set)).toEqual([]);
});

test('an edit of gatehouse.yaml goes back once, and rules no turn until it is approved', async () => {
  const { turn, end, cli, turns } = hookedProject();
  const sent = await turn({ 'gatehouse.yaml': 'test: node -e ""\n' });
  expect(sent.reason).toMatch(/gatehouse\.yaml[^]*unless the person asked/);
  expect(sent.systemMessage).toMatch(/gatehouse\.yaml/);
  expect(await end()).toEqual({ systemMessage: expect.stringMatching(/needs your review/) });
  expect((await turn({ 'add.js': BROKEN })).reason).toMatch(/breaks 1 test/);
  await end({ 'add.js': ADD });
  await cli('review', (await turns())[0].run, 'approve');
  expect((await turn({ 'add.js': BROKEN })).decision).toBeUndefined();
});

test('switching the hooks off is found, and other settings may change', async () => {
  const { turn, end, read } = hookedProject();
  const settings = JSON.parse(read('.claude/settings.json'));
  const allowed = {
    '.claude/settings.json': JSON.stringify({ ...settings, model: 'opus' }),
    '.claude/settings.local.json': '{}',
  };
  expect((await turn(allowed)).systemMessage).not.toMatch(/hook/);
  expect((await turn({ '.claude/settings.local.json': '{"disableAllHooks": true}' })).systemMessage).toMatch(
    /changed the hook settings/,
  );
  expect((await turn({ '.claude/settings.json': '{}' })).reason).toMatch(/must keep the hooks/);
  expect((await end()).systemMessage).toMatch(/needs your review/);
});

test('a secret goes back once, and then the person is told, without the secret', async () => {
  const { turn, end, cli, turns, exists } = hookedProject();
  const replies = [await turn({ 'config.js': `exports.token = '${TOKEN}';\n` }), await end()];
  expect(replies).toMatchObject([
    { reason: expect.stringMatching(/config\.js:1[^]*Take this out/) },
    { systemMessage: expect.stringMatching(/a Gate stops this turn/) },
  ]);
  expect(replies[1].decision).toBeUndefined();
  expect(JSON.stringify(replies)).not.toContain(TOKEN);
  const [{ run }] = await turns();
  expect((await cli('review', run, 'approve')).exitCode).toBe(2);
  await cli('review', run, 'decline');
  expect(exists('config.js')).toBe(false);
});

test('a turn that was interrupted is judged with the next', async () => {
  const { prompt, write, turn, cli, turns, read } = hookedProject();
  await prompt('First');
  write({ 'add.test.js': WEAKENED });
  expect((await turn()).systemMessage).toMatch(/needs your review/);
  const [first, second] = await turns();
  expect(first).toMatchObject({ state: 'unchecked', settled: 'checked_later' });
  await cli('review', second.run, 'decline');
  expect(read('add.test.js')).toBe(TESTS);
});

test("the agent's keys stay out of the tests, and a run's own agents fire no hooks", async () => {
  const probe = `require('node:test')('env', () => {
    require('node:assert').doesNotMatch(Object.values(process.env).join(), /agents-key/);
    require('node:assert').equal(process.env.GATEHOUSE_INSIDE, '1');
  });`;
  const { turn, prompt, end, root } = hookedProject({
    'env.test.js': probe,
    'codex/config.toml': 'env_key = "GATEWAY"',
  });
  const keys = {
    ANTHROPIC_AUTH_TOKEN: 'agents-key',
    COPILOT_PROVIDER_API_KEY: 'agents-key',
    GATEWAY: 'agents-key',
  };
  const reply = await turn({ 'a.txt': 'a' }, { env: { ...keys, CODEX_HOME: `${root}/codex` } });
  expect(reply.systemMessage).toBe('Gatehouse: this turn passes the tests and the Gates.');
  await prompt();
  expect(await end({ 'add.js': BROKEN }, { env: { GATEHOUSE_INSIDE: '1' } })).toEqual({});
});

test("in a package, a gatehouse.yml is not passed over for the top's settings", async () => {
  const { conversation, root } = hookedProject({
    'pkg/add.js': ADD,
    'pkg/gatehouse.yml': 'test: exit 1\n',
    'gatehouse.yaml': 'test: exit 0\n',
  });
  const answer = await conversation('two', `${root}/pkg`).turn({ 'pkg/add.js': BROKEN });
  expect(JSON.stringify(answer)).toContain('gatehouse.yml:1');
});

test('in a package, the turn is judged by its settings', async () => {
  const inPackage = Object.entries(HOOKED_FILES).map(([path, text]) => [`pkg/${path}`, text]);
  const { conversation, root } = hookedProject({
    ...Object.fromEntries(inPackage),
    'gatehouse.yaml': 'test: exit 0\n',
  });
  expect((await conversation('two', `${root}/pkg`).turn({ 'pkg/add.js': BROKEN })).reason).toMatch(
    /- add\.test\.js:6/,
  );
});

test('a Guard that fails without the turn too, and names no file, sends nothing back', async () => {
  const { turn } = hookedProject({
    'gatehouse.yaml': 'guards: { cover: { run: node cover.js } }\n',
    'cover.js':
      "const share = require('./share.json');\nconsole.log(`covered: ${share}%`);\nprocess.exitCode = +(share < 90);\n",
    'share.json': '45',
  });
  expect(await turn({ 'a.txt': '' })).toEqual({
    systemMessage: expect.stringMatching(/passes[^]*cover fails without the change too. covered: 45%/),
  });
  expect(await turn({ 'share.json': '44' })).toEqual({
    systemMessage: expect.stringMatching(/needs your review[^]*45%.*44%/),
  });
  await turn({ 'share.json': '95' });
  expect(await turn({ 'share.json': '44' })).toMatchObject({ decision: 'block' });
});

describe('a Guard with signals that fails without the turn too', () => {
  const project = (settings: string, then = 'stop') =>
    hookedProject({
      'gatehouse.yaml': `guards: { cover: { run: node cover.js }, deep: { run: exit 1 } }\n${settings}`,
      'specs/guards/cover.yaml':
        '{ id: cover, name: C, extends: default, category: algorithmic, stages: [post_run], check: c, signals: [{ name: share, type: number }] }',
      'specs/gates/low.yaml': `{ id: low, name: Low, guards: [cover], when: share < 40, then: ${then} }`,
      'cover.js':
        "const share = require('./share.json');\nconsole.log(JSON.stringify({ share }));\nprocess.exitCode = 1;\n",
      'share.json': '45',
    });
  const told = (pattern: RegExp) => ({ systemMessage: expect.stringMatching(pattern) });

  test('is not excused when only they differ', async () => {
    expect(await project('').turn({ 'share.json': '10' })).toEqual(told(/review[^]*share = 45.*share = 10/));
  });

  test('is left to the Gate that reads them', async () => {
    expect(await project('gates: [low]').turn({ 'share.json': '50' })).toEqual(told(/passes/));
  });

  test('gets no additional validation from an old failure', async () => {
    const { turn } = project('gates: [low]\nadditional_validation: { low: [deep] }', 'additional_validation');
    expect(await turn({ 'share.json': '10' })).toEqual(told(/needs your review/));
  });
});
