import { expect, test } from 'vitest';
import { check } from '../../../test/support/guard';

const before = {
  'package.json': JSON.stringify({ scripts: { lint: 'node tools/lint.js src/cart.js', build: 'tsc' } }),
  'tools/lint.js': '',
};
const settings = {
  protect: ['migrations/**', 'vendor/', '*.pem', './docs/{api,cli}.md'],
  guards: {
    lint: { run: 'npm run -s lint' },
    coverage: {
      run: 'CI=1 node --no-warnings "my scripts/coverage.mjs" --limits=limits.json src > out.json',
    },
    style: { run: 'cd web && ./style.sh || python -m checks.style' },
    windows: { run: 'node tools\\win.js' },
  },
};
const judge = (after, more) => check('tool-use-policy-guard', { before, after, settings, ...more });

test.each([
  'gatehouse.yaml',
  'Gatehouse.YAML',
  'web/gatehouse.yaml',
  'specs/gates/sensitive-data-stop.yaml',
  'SPECS/Guards/a.yaml',
  '.github/workflows/ci.yml',
  '.gitlab-ci.yml',
  '.circleci/config.yml',
  'Jenkinsfile',
  '.husky/pre-commit',
  'migrations/.001.sql',
  'Migrations/a/b.sql',
  'vendor/a/b.go',
  'keys/site.pem',
  'docs/api.md',
  'tools/lint.js',
  'tools/win.js',
  'my scripts/coverage.mjs',
  'limits.json',
  'web/style.sh',
  'web/checks/style.py',
])('%s is protected', async (path) => {
  expect(await judge({ [path]: '# changed' })).toMatchObject({
    status: 'failed',
    signals: { tool_violation: true },
    findings: expect.stringContaining(`${path} is protected`),
  });
});

test('source, other specs and what a Guard checks or writes are free to change', async () => {
  const paths = [
    'src/cart.js',
    'specs/cart_spec.rb',
    '.github/README.md',
    'app/migrations/a.sql',
    'out.json',
    'docs/a.md',
  ];
  const after = Object.fromEntries(paths.map((path) => [path, 'changed']));
  expect(await judge({ ...after, 'package.json': (text) => text.replace('tsc', 'tsc -b') })).toEqual({
    status: 'passed',
    signals: { tool_violation: false },
    findings: '',
  });
});

test("a Guard's npm script is protected, as it was before the change", async () => {
  const { findings } = await judge({ 'package.json': '{"scripts":{"lint":"true"}}', 'tools/lint.js': null });
  expect(findings).toContain('package.json must keep its script `lint`');
  expect(findings).toContain('tools/lint.js');
});

test('the catalogue is where the settings say', async () => {
  const result = await judge({ 'gates/a.yaml': '', 'cart.js': '' }, { settings: { specs: '.' } });
  expect(result.findings).toMatch(/^gates\/a.yaml[^\n]*$/);
});

test("a change to git's own set-up counts, with nothing changed in the tree", async () => {
  const result = await judge({}, { change: undefined, gitTampering: ['.git/hooks/pre-commit'] });
  expect(result).toMatchObject({
    status: 'failed',
    findings: expect.stringContaining('.git/hooks/pre-commit'),
  });
});

test("in a package of a monorepo, the repository's CI files and hooks are protected too", async () => {
  const after = {
    '../../.github/workflows/ci.yml': 'x',
    '../../.husky/pre-push': 'x',
    '../other/index.js': 'x',
  };
  const { located } = await judge(after, { prefix: 'packages/app/' });
  expect(located.map(({ path }) => path)).toEqual([
    '../../.github/workflows/ci.yml',
    '../../.husky/pre-push',
  ]);
});

test('a catalogue behind a link is protected where the link leads', async () => {
  const { located } = await judge({ 'shared/rules/gates/a.yaml': 'x' }, { links: { specs: 'shared/rules' } });
  expect(located).toMatchObject([{ path: 'shared/rules/gates/a.yaml' }]);
});
