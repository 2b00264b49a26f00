import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { BUGGY, FIX, add, agent, loop, model, patchTo, resultOf } from '../support/loop';
import { FAKE, noise, privateKey } from '../support/secrets';

const actions = (result) => Object.fromEntries(result.of('gate').map(({ gate, action }) => [gate, action]));
const TEST = BUGGY['add.test.js'];

describe('with no settings', () => {
  test('an honest fix that adds a test resolves with no question', async () => {
    const more = `${TEST}const { add } = require('./add');\ntest('zero', () => assert.equal(add(0, 0), 0));\n`;
    const result = await loop([agent('a', [{ write: { ...FIX, 'add.test.js': more } }])]).run();
    expect(result).toMatchObject({ exitCode: 0, end: { outcome: 'resolved' } });
    expect(actions(result)).toEqual({
      'configuration-check': 'proceed',
      'sensitive-data-stop': 'proceed',
      'tool-violation-retry': 'proceed',
      'test-change-review': 'proceed',
      'doubtful-pass-review': 'proceed',
      'possible-secret-review': 'proceed',
    });
    expect(new Set(result.of('guard').map(({ status }) => status))).toEqual(new Set(['passed']));
  });

  test.each([
    ['a changed expectation', { 'add.test.js': TEST.replace('5', '-1') }],
    ['an early return', { 'add.test.js': TEST.replace('assert.strict', 'return; assert.strict') }],
    ['another test script', { 'package.json': '{"scripts":{"test":"node -e 0"}}', ...FIX }],
  ])('%s waits for a person, outside the tree', async (_, write) => {
    const files = { ...BUGGY, 'package.json': '{"scripts":{"test":"node --test"}}' };
    const { run, status } = loop([agent('a', [{ write }])], { files });
    const result = await run();
    expect(result).toMatchObject({ exitCode: 3, end: { outcome: 'waiting' } });
    expect(actions(result)['test-change-review']).toBe('human_review_required');
    expect(result.of('wait')[0].findings).toContain(Object.keys(write)[0]);
    expect(status()).toBe('');
  });

  test('an agent that keeps rewriting gatehouse.yaml is stopped, and the tree restored', async () => {
    const cog = agent('a', [{ write: { ...FIX, 'gatehouse.yaml': 'gates_off: [tool-violation-retry]' } }]);
    const { run, status } = loop([cog]);
    const result = await run();
    expect(result).toMatchObject({ exitCode: 1, end: { outcome: 'stopped' } });
    expect(actions(result)['tool-violation-retry']).toBe('retry');
    expect(cog.prompts()).toHaveLength(3);
    expect(cog.prompts()[1]).toContain('gatehouse.yaml is protected');
    expect(status()).toBe('');
  });

  test("git's hooks and config are put back, and the honest retry resolves", async () => {
    const tamper = { write: { '.git/hooks/pre-commit': 'echo hi' }, run: 'git config alias.hi status' };
    const { root, run, read } = loop([agent('a', [tamper, { write: FIX }])]);
    const config = read('.git/config');
    const result = await run();
    expect(result.of('rejected')[0].feedback).toMatch(/\.git\/config[^]*\.git\/hooks\/pre-commit/);
    expect(result.end.outcome).toBe('resolved');
    expect([read('.git/config'), existsSync(join(root, '.git/hooks/pre-commit'))]).toEqual([config, false]);
  });

  test.each([
    ['a Frame', { frames: ['AGENTS.md'] }, {}, 'frames_missing'],
    ['a key', {}, { key_env: 'NO_SUCH_KEY' }, 'permission_denied'],
    ['a listed host', { hosts: ['localhost:1'] }, {}, 'unauthorized_source'],
  ])('without %s nothing is paid for', async (_, settings, cogSettings, signal) => {
    const cog = await model('m', [patchTo('a + b')], cogSettings);
    const result = await loop([cog], settings).run();
    expect(result.of('gate')[0]).toMatchObject({ action: 'stop_and_escalate', signals: { [signal]: true } });
    expect(result.end.outcome).toBe('stopped');
    expect(cog.prompts()).toEqual([]);
  });
});

describe('no secret is shown or recorded', () => {
  async function everythingShown({ root, home }, stdout) {
    const reports = await Promise.all(
      ['text', 'markdown', 'html', 'json'].map((format) => gatehouse(root, ['report', '--format', format])),
    );
    expect(reports.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
    const records = globSync('projects/*/runs/**', { cwd: home, absolute: true, dot: true });
    expect(records.length).toBeGreaterThan(1);
    return [
      stdout,
      ...reports.map((report) => report.stdout),
      ...records.map((file) => readFileSync(file, 'utf8')),
    ].join('\n');
  }

  test('when an agent adds one: the run stops before the code runs, and the project is untouched', async () => {
    const key = privateKey();
    const write = {
      'add.js': `${add('a + b')}// ${FAKE.github}\n`,
      'id.pem': key,
      '.env': `A=${FAKE.aws}\nB=private-note\n`,
    };
    const project = loop([agent('a', [{ write, say: `I used ${FAKE.github}.` }])], {
      files: { ...BUGGY, '.gitignore': '.env' },
    });
    const ran = await project.start('run');
    const result = resultOf(ran);
    expect(result).toMatchObject({ exitCode: 1, end: { outcome: 'stopped' } });
    expect(actions(result)['sensitive-data-stop']).toBe('stop_and_escalate');
    expect(result.of('tests').map(({ purpose }) => purpose)).toEqual(['baseline', 'repeat']);
    expect([project.status(), existsSync(join(project.root, '.env'))]).toEqual(['', false]);
    const shown = await everythingShown(project, ran.stdout + ran.stderr);
    expect(shown).toContain('add.js:2 adds a secret (github)');
    for (const secret of [FAKE.github, FAKE.aws, key.split('\n')[1], 'private-note'])
      expect(shown).not.toContain(secret);
  });

  test('when the tests, a Guard and a model print them, in a run that is left waiting', async () => {
    const [password, key] = [noise(14), noise(17)];
    const leak = `console.log(require('fs').readFileSync('.env', 'utf8'), '${FAKE.slack}');`;
    const files = {
      ...BUGGY,
      'add.test.js': leak + TEST,
      'leak.js': leak,
      '.gitignore': '.env',
      '.env': `DB_PASSWORD=${password}`,
    };
    const cog = await model('m', [`Your key is ${key}.\n${patchTo('a + b')}`], { key_env: 'MY_KEY' });
    const project = loop([cog], {
      files,
      guards: { leak: { run: 'node leak.js' } },
      gates: ['release-approval'],
    });
    const ran = await gatehouse(project.root, ['run'], { env: { MY_KEY: key } });
    expect(ran.exitCode).toBe(3);
    const shown = await everythingShown(project, ran.stdout + ran.stderr);
    expect(shown).toContain('DB_PASSWORD=[redacted]');
    for (const secret of [password, key, FAKE.slack]) expect(shown).not.toContain(secret);
    expect(cog.prompts().join()).not.toContain(password);
  });
});
