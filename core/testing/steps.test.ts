import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import which from 'which';
import { tempFolder } from '../../test/support/project';
import { isCheck } from './step-kinds';
import { alone, buildsFirst, mayMaskFailure, nameOf, stepsOf } from './steps';

const withScripts = (scripts, files = {}) =>
  tempFolder({ 'package.json': JSON.stringify({ scripts }), ...files });
const stepsIn = (cwd, line) => stepsOf(line, { cwd, env: process.env });
const checksIn = async (cwd, line) =>
  (await stepsIn(cwd, line))
    .filter(({ kind }) => isCheck(kind))
    .map((step) => `${step.kind}: ${nameOf(step)}`);

test.each([
  ['jest && echo ok', ['tests: jest']],
  ['node test/setup.js && jest && rimraf test/out', ['tests: jest']],
  ['eslint src test && tsc && mocha', ['lint: eslint src test', 'tests: mocha']],
  ['tsc --noEmit && KEY=secret vitest run --token secret', ['types: tsc', 'tests: vitest run']],
  ['coverage run -m pytest && coverage report', ['tests: coverage run -m']],
  ['pytest tests | tee log', ['tests: pytest tests']],
  ['xo && c8 ava && tsd', ['lint: xo', 'tests: c8 ava', 'types: tsd']],
  ['command -v jest && jest --version && jest && ./publish-latest.sh && ./deploy.sh test', ['tests: jest']],
  ['oxfmt --check && tsgo --noEmit && jest', ['lint: oxfmt', 'types: tsgo', 'tests: jest']],
  ['jest && tsc', ['tests: jest', 'types: tsc']],
  ['playwright test && ./integration.sh', ['tests: playwright test', 'tests: ./integration.sh']],
  ['node build.js && node all.js', ['tests: node all.js']],
  ['uv run ruff check && uv run python -m mypy', ['lint: uv run ruff', 'types: uv run python']],
])('the checks of `%s`', async (line, checks) => {
  expect(await checksIn(tempFolder(), line)).toEqual(checks);
});

test.each([
  ['npx gulp test', true],
  ['grunt lint test', true],
  ['bundle exec rake', true],
  ['hatch run test', true],
  ['lerna run test', true],
  ['cargo xtask ci', true],
  ['scripts\\test.cmd', true],
  ['python run.py', true],
  ['for f in test/*.js; do node $f || exit 1; done', true],
  ['docker compose run app sh -c "ruff check && pytest"', true],
  ['python both.py', true],
  ['pdm run pytest', false],
  ['ava test/task', false],
  ['python plain.py', false],
  ['python once.py', false],
  ['docker compose run app pytest', false],
])('`%s` is taken to run tests, in steps of its own: %s', async (line, isOpaque) => {
  const root = tempFolder({
    'run.py': 'import subprocess\ndef go(tool): subprocess.run(tool)\ngo("pytest")',
    'once.py': 'import subprocess\ndef main(): subprocess.run("pytest")',
    'plain.py': 'import unittest\nunittest.main()',
    'both.py': 'import unittest, doctest',
  });
  expect(await stepsIn(root, line)).toMatchObject([{ kind: 'tests', isOpaque }]);
});

test.each([
  ['eslint . && jest', false],
  ['pytest -s', false],
  ['pytest | tee log', true],
  ['make test', true],
  ['python run.py', true],
])('`%s` may exit with 0 after its runner has failed: %s', (line, may) => {
  expect(mayMaskFailure(tempFolder(), line)).toBe(may);
});

test('a `tsc` that its settings keep from writing prepares nothing', async () => {
  const root = tempFolder({ 'tsconfig.json': '{"compilerOptions": {"noEmit": true}}' });
  expect(await checksIn(root, 'tsc && jest')).toEqual(['types: tsc', 'tests: jest']);
});

test('hooks and the scripts of npm-run-all are steps, and one can be run alone after what it needs', async () => {
  const root = withScripts({
    pretest: 'eslint .',
    test: 'run-s build "test:*"',
    posttest: 'tsd && codecov',
    build: 'babel src',
    'test:unit': 'jest',
    'test:api': 'mocha',
    'test:api:slow': 'mocha slow',
  });
  expect(await checksIn(root, 'npm test')).toEqual([
    'lint: eslint .',
    'tests: jest',
    'tests: mocha',
    'types: tsd',
  ]);
  const { command } = alone(root, 'npm test', await stepsIn(root, 'npm test'), 3)!;
  expect(
    command
      .replace(/[()]/g, '')
      .split(' && ')
      .filter((step) => step !== 'cd .'),
  ).toEqual(['npm run build', 'echo GATEHOUSE_STEP_STARTS', 'mocha']);
});

test.each([
  [
    'eslint . | tee log && tape | faucet && codecov',
    2,
    'cd . | cd . && echo STARTS && tape | faucet && cd .',
  ],
  ['eslint . && jest && tsd || exit 1', 1, 'cd . && echo STARTS && jest && cd . || exit 1'],
  ['jest && vite build && playwright test', 2, 'cd . && vite build && echo STARTS && playwright test'],
  ['jest && ./deploy.sh && playwright test', 2, undefined],
  ['jest && docker push app && playwright test', 2, undefined],
  ['./up.sh && eslint . && jest; s=$?; ./down.sh; exit $s', 2, undefined],
])('`%s` with only its command %d is %s', async (line, at, expected) => {
  const root = tempFolder();
  const command = alone(root, line, await stepsIn(root, line), at)?.command;
  expect(command?.replace('GATEHOUSE_STEP_', '')).toBe(expected);
});

test.skipIf(!which.sync('make', { nothrow: true }))(
  'reading a Makefile runs none of it, if make is installed',
  async () => {
    const root = tempFolder({
      Makefile:
        'test:\n\tif true; then pytest; else pytest -x; fi\n\ttouch ran && $(MAKE) more\nmore:\n\tmypy src\n',
    });
    const steps = await stepsIn(root, 'make test');
    expect([steps.map(({ kind }) => kind), existsSync(join(root, 'ran'))]).toEqual([
      ['tests', 'unknown', 'types'],
      false,
    ]);
  },
);

const RECIPES = [
  ['make test', 'Makefile', 'PY = pytest\ntest: unit\n\t@mypy \\\n src\nunit:\n\t$(PY)\n'],
  ['just test', 'justfile', 'test: unit\n  @mypy src\nunit:\n  pytest\n'],
  ['tox -e py', 'tox.ini', '[testenv]\ncommands =\n  pytest {posargs}\n  mypy src\n'],
  [
    'nox -s tests',
    'noxfile.py',
    'def tests(session):\n  session.run("pytest")\n  session.run(\n"mypy", "src")\ndef other(session):\n  session.run("jest")\n',
  ],
  [
    'sh ci/all.sh',
    'ci/all.sh',
    'set -eu\n# jest && more\nif [ -d tests ]; then\n  pytest\nelse\n  pytest old\nfi\nmypy src\n',
  ],
];
for (const [line, file, text] of RECIPES) {
  const [tool] = line.split(' ');
  const isMissing = ['make', 'just', 'tox'].includes(tool) && !which.sync(tool, { nothrow: true });
  test.skipIf(isMissing)(`the steps of \`${line}\` are read, if ${tool} is installed`, async () => {
    expect(await checksIn(tempFolder({ [file]: text }), line)).toEqual(['tests: pytest', 'types: mypy src']);
  });
}

test('a step that is run alone is the only check, and nothing unknown runs behind the tests', async () => {
  const root = withScripts({ both: 'eslint . && mocha', ship: './ship.sh' });
  const command = fc.constantFrom(
    'jest',
    'eslint .',
    'vite build',
    './ship.sh',
    'npm run both',
    'npm run ship',
    '(cd . && ava)',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(command, { minLength: 1, maxLength: 6 }), async (commands) => {
      const line = ['jest', ...commands].join(' && ');
      const steps = await stepsIn(root, line);
      for (const step of steps.filter(({ kind }) => isCheck(kind))) {
        const rest = await stepsIn(root, alone(root, line, steps, step.at)?.command ?? step.command);
        expect(rest.filter(({ kind }) => kind !== 'build').map((one) => one.command)).toEqual([step.command]);
      }
    }),
    { seed: 20, numRuns: 200 },
  );
});

test("a script's comment does not swallow what follows it", async () => {
  const root = withScripts({ test: 'eslint . && jest "#1" # unit tests' });
  const { command } = alone(root, 'npm test', await stepsIn(root, 'npm test'), 1)!;
  expect(command).toMatch(/jest "#1" \)$/);
});

test.each([
  ['npm run build --workspaces --if-present && jest', true],
  ['pnpm -r run build && jest', true],
  ['turbo run build && jest', true],
  ['npm run build -w ui && jest', false],
  ['pnpm --filter ui run build && jest', false],
  ['yarn workspace ui run build && jest', false],
  ['jest && pnpm -r run build', false],
])('`%s` remakes the builds that its tests use: %s', (line, expected) =>
  expect(buildsFirst(withScripts({}), line)).toBe(expected),
);
