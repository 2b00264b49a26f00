// Changes in a repository of several packages, some of which use others.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { RUN_TESTS } from '../support/built';
import { gatehouse } from '../support/cli';
import { add, agent, resultOf, testFile } from '../support/loop';
import { project } from '../support/project';

const posix = describe.skipIf(process.platform === 'win32');

const manifest = (name, dependencies = {}) =>
  JSON.stringify({ name, dependencies, scripts: { test: 'node --test' } });
const settings = (values) => ({ 'gatehouse.yaml': stringify(values) });
const FILES = {
  '.gitignore': 'node_modules\n.venv\n__pycache__\n',
  'package.json': JSON.stringify({ workspaces: ['packages/*', 'libs/deep/*'] }),
  'packages/lib/package.json': manifest('@x/lib'),
  'packages/lib/index.js': add('a + b'),
  'packages/app/package.json': manifest('@x/app', { '@x/lib': 'workspace:*' }),
  'packages/app/index.js': "exports.twice = (a) => require('@x/lib').add(a, a);\n",
  'packages/app/index.test.js': testFile('index', {
    doubles: 'assert.strictEqual(it.twice(4), 8);',
    old: 'assert.strictEqual(it.twice(1), 3);',
  }),
};

function workspace(files, links: object = { 'node_modules/@x/lib': '../../packages/lib' }) {
  const it = project({ ...FILES, ...files });
  const link = (targets) => {
    for (const [path, target] of Object.entries<string | null>(targets)) {
      rmSync(join(it.root, path), { force: true });
      mkdirSync(dirname(join(it.root, path)), { recursive: true });
      if (target) symlinkSync(target, join(it.root, path));
    }
  };
  link(links);
  const gate = async () => JSON.parse((await gatehouse(it.root, ['gate', '--json'])).stdout);
  return { ...it, link, gate };
}

posix('gate', () => {
  const TESTS = { test: `cd packages/app && ${RUN_TESTS}` };
  const AS_BEFORE = { outcome: 'passed', tests: { old: [{ test: 'old' }], fixed: [] } };
  const BREAKS = { outcome: 'failed', tests: { broken: [{ test: 'doubles' }] } };

  test('tests each side with its own links, whether or not the user has installed again', async () => {
    const it = workspace(settings(TESTS));
    it.git('mv', 'packages/lib', 'packages/core');
    expect(await it.gate()).toMatchObject(AS_BEFORE);
    expect(readlinkSync(join(it.root, 'node_modules/@x/lib'))).toBe('../../packages/lib');

    it.write({ 'packages/core/package.json': manifest('@x/core') });
    it.link({ 'node_modules/@x/lib': '../../packages/core' });
    expect(await it.gate()).toMatchObject(BREAKS);
    it.link({ 'node_modules/@x/lib': null, 'node_modules/@x/core': '../../packages/core' });
    expect(await it.gate()).toMatchObject(BREAKS);
  });

  test('does not take a folder of caches for an outdated install', async () => {
    const it = workspace({ ...settings(TESTS), 'node_modules/.cache/a': '' }, {});
    it.write({ 'packages/lib/index.js': add('b + a') });
    expect((await gatehouse(it.root, ['gate'])).stderr).toBe('');
  });

  test("takes a package's own dependencies along, in pnpm's layout", async () => {
    const stored = 'node_modules/.pnpm/sum@1/node_modules/sum';
    const it = workspace(
      {
        ...settings(TESTS),
        'pnpm-workspace.yaml': 'packages: [packages/*, libs/deep/*]\n',
        'packages/lib/index.js': "module.exports = require('sum');\n",
        [`${stored}/index.js`]: add('a + b'),
      },
      {
        'packages/app/node_modules/@x/lib': '../../../lib',
        'packages/lib/node_modules/sum': `../../../${stored}`,
      },
    );
    mkdirSync(join(it.root, 'libs/deep'), { recursive: true });
    it.git('mv', 'packages/lib', 'libs/deep/core');
    expect(await it.gate()).toMatchObject(AS_BEFORE);
  });

  test("a failure is still old when its name starts with its package's new folder", async () => {
    const prefixed = 'for p in packages/*; do node --test $p/*.test.js | sed "s|^|$p test: |"; done; exit 1';
    const it = workspace(settings({ test: prefixed }));
    it.git('mv', 'packages/app', 'packages/web');
    expect((await it.gate()).tests).toMatchObject({
      added: [],
      fixed: [],
      old: [{ test: 'packages/web test > old' }],
    });
  });

  test('in place, leaves the links alone and calls no failure old or fixed', async () => {
    const it = workspace(settings({ ...TESTS, test_in_place: true }));
    it.git('mv', 'packages/lib', 'packages/core');
    it.link({ 'node_modules/@x/lib': '../../packages/core' });
    expect(await it.gate()).toMatchObject({
      outcome: 'waiting',
      notes: [],
      tests: { old: [], fixed: [], unsure: [{ test: 'old' }] },
    });
    expect(readlinkSync(join(it.root, 'node_modules/@x/lib'))).toBe('../../packages/core');
  });

  test('finds an editable Python package where each side has it', async () => {
    const it = workspace({
      ...settings({ test: '.venv/bin/python -m unittest' }),
      'old/pyproject.toml': '[project]\nname = "my-sum"\n',
      'old/src/mysum.py': 'FIVE = 5\n',
      'test_sum.py':
        'import unittest, mysum\nclass T(unittest.TestCase):\n  def test_five(self): assert mysum.FIVE == 5\n',
    });
    execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: it.root });
    const where = ['-c', 'import site; print(site.getsitepackages()[0][len(site.PREFIXES[0]):])'];
    const site = `.venv${String(execFileSync(join(it.root, '.venv/bin/python'), where)).trim()}`;
    it.git('mv', 'old', 'new');
    const origin = { url: `file://${it.root}/new`, dir_info: { editable: true } };
    it.write({
      'new/src/mysum.py': 'FIVE = 6\n',
      [`${site}/my_sum.pth`]: `${it.root}/new/src\n`,
      [`${site}/my_sum-1.dist-info/direct_url.json`]: JSON.stringify(origin),
    });
    expect(await it.gate()).toMatchObject({ tests: { broken: [{ kind: 'test' }], fixed: [] } });
  });
});

posix('a run in one package', () => {
  const FIX = { 'index.js': add('a + b') };
  const BREAKS_APP = { 'index.js': add('Math.max(a, b) + 2') };

  function inLibrary(turns, files = {}, more = {}) {
    const cog = agent('c', turns);
    const it = workspace({
      'packages/lib/gatehouse.yaml': stringify({ cogs: [cog.settings], ...more }),
      'packages/lib/index.js': add('2 * a'),
      'packages/lib/index.test.js': testFile('index', { adds: 'assert.strictEqual(it.add(2, 3), 5);' }),
      ...files,
    });
    const cli = (...args) => gatehouse(join(it.root, 'packages/lib'), [...args, '--json']);
    return { ...it, cog, cli, run: async (...args) => resultOf(await cli('run', ...args)) };
  }

  test('is sent back for what it breaks in a dependent, and not for what failed there before', async () => {
    const it = inLibrary([{ write: BREAKS_APP }, { write: FIX }]);
    const run = await it.run();
    expect([run.exitCode, ...run.states]).toEqual([0, 'c progress', 'c resolved']);
    expect(it.cog.prompts()[1]).toMatch(/cd "..\/app" && npm test[^]*- doubles/);
    expect(it.cog.prompts()[1]).not.toContain('- old');

    it.git('checkout', '.');
    const taken = JSON.parse((await it.cli('take', run.end.run, '--attempt', '1')).stdout);
    expect(taken.verdict.tests.broken).toMatchObject([{ test: 'doubles' }]);
  });

  const making = (folder) => `require('fs').mkdirSync('${folder}', { recursive: true });`;
  const writing = (file) => `require('fs').writeFileSync('${file}', '');`;
  const BUILD = `if (!require('fs').existsSync('out/a.o')) { ${making('out/tmp')} ${writing('out/a.o')} }`;

  test.each([
    ['a build makes only once', 'out/tmp', BUILD, {}],
    ['`setup` makes', 'made', '', { setup: 'mkdir -p made' }],
  ])('leaves the tests an empty folder that %s', async (_, folder, build, more) => {
    const write = { ...FIX, 'requirements.txt': '' };
    const files = {
      'packages/lib/.gitignore': 'out\n',
      'packages/lib/built.test.js': `${build}\nrequire('fs').readdirSync('${folder}');\n`,
    };
    expect((await inLibrary([{ write }], files, more).run('--test', RUN_TESTS)).exitCode).toBe(0);
  });

  test.each([
    ['although `setup` is set', 'made', '', { setup: 'node -v' }],
    ['inside a build', 'out/made', BUILD, {}],
    ['for a build', 'out', writing('out/a.o'), {}],
    ['for its log', 'out', writing('out/a.log'), {}],
  ])('does not pass on a folder that only earlier code made, %s', async (_, folder, then, more) => {
    const files = {
      'packages/lib/.gitignore': 'out\n',
      'packages/lib/start.js': making(folder),
      'packages/lib/made.test.js': `require('./start');\n${then}\nrequire('fs').readdirSync('${folder}');\n`,
    };
    const it = inLibrary([{ write: { ...FIX, 'start.js': '' } }], files, {
      ...more,
      limits: { attempts: 1 },
    });
    expect(await it.run('--test', RUN_TESTS)).toMatchObject({ exitCode: 1, states: ['c progress'] });
  });

  test('does not fail on a folder that only earlier code made beside a build', async () => {
    const it = inLibrary([{ write: { ...FIX, 'start.js': '' } }], {
      'packages/lib/.gitignore': 'out\n',
      'packages/lib/start.js': making('made'),
      'packages/lib/made.test.js': `require('./start');\n${BUILD}\nrequire('assert')(!require('fs').existsSync('made'));\n`,
    });
    expect((await it.run('--test', RUN_TESTS)).states).toEqual(['c resolved']);
  });

  test('keeps to a test command that was given', async () => {
    expect((await inLibrary([{ write: BREAKS_APP }]).run('--test', RUN_TESTS)).exitCode).toBe(0);
  });

  test('waits, also when it is resumed, if the tests of code that it edits cannot start', async () => {
    const it = inLibrary([{ write: { ...FIX, '../app/more.js': 'exports.more = true;\n' } }], {
      'packages/app/package.json': JSON.stringify({ scripts: { test: 'node missing.js' } }),
    });
    const waits = { outcome: 'waiting', reason: expect.stringContaining('cannot be run here') };
    const { end } = await it.run();
    expect(end).toMatchObject(waits);
    expect(resultOf(await it.cli('resume', end.run)).end).toMatchObject(waits);
  });
});
