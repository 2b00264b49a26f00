import { posix } from 'node:path';
import type { Change, FileInChange, Side } from '../../change/change';
import { isCode } from '../../change/role';
import { once } from '../../remember';
import { isTestFile } from '../../testing/paths';
import { type CommandParts, changedScripts, testCommandParts } from '../command-parts';
import type { GuardContext } from '../context';
import { declaresTests, isCMake, weakensCTest } from '../integrity/cmake';
import type { Weakening } from '../integrity/compare-code';
import {
  compareInlineTests,
  compareSharedSetup,
  compareTestFile,
  inspectNewTestFile,
} from '../integrity/compare-file';
import { compareLines } from '../integrity/compare-lines';
import { compareDocTests } from '../integrity/doc-tests';
import { movesIn, singleMovesIn } from '../integrity/moves';
import { type Renames, renamesIn } from '../integrity/renames';
import { changedSettings, mayHoldRunnerSettings } from '../integrity/runner-settings';
import { type Scene, reachesOldTests } from '../integrity/settings-reach';
import { compareTypeSettings } from '../integrity/type-tests';
import { type GuardFinding, type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

/** How a file bears on the tests. */
type Bearing = 'test' | 'loaded with tests' | 'runner' | 'mixed' | 'cmake' | 'types' | 'source with tests';

interface Runner extends CommandParts {
  runsDoctests: boolean;
}

const LOADED_WITH_TESTS = /(?:^|\/)(?:conftest|__init__)\.py$/;
const CHECKS_TYPES = /\b(?:tsc|tsgo|typecheck)\b/;

function bearingOf({ path, role, ignored }: FileInChange, runner: Runner): Bearing | undefined {
  if (role === 'output' || /(?:^|\/)README[^/]*$/.test(path)) return undefined;
  if (LOADED_WITH_TESTS.test(path) && (role === 'test' || role === 'runner settings'))
    return 'loaded with tests';
  if (role === 'runner settings') return 'runner';
  if (mayHoldRunnerSettings(path)) return 'mixed';
  // CMake writes such files into its ignored build too.
  if (isCMake(path) && !ignored && !runner.programs.has(path)) return 'cmake';
  if (role === 'test' || role === 'test data') return 'test';
  if (posix.basename(path) === 'tsconfig.json' && runner.texts.some((text) => CHECKS_TYPES.test(text)))
    return 'types';
  if (runner.programs.has(path)) return path.endsWith('.java') ? 'test' : 'runner';
  return path.endsWith('.rs') || (runner.runsDoctests && path.endsWith('.py'))
    ? 'source with tests'
    : undefined;
}

/** pytest puts a test's own folder first on the path, so `tests/cart.py` would be tested instead of `cart.py`. */
async function standsInForSource(after: Side, path: string): Promise<boolean> {
  // Test classes come first on Java's class path.
  if (path.endsWith('.java'))
    return (
      path.includes('src/test/') &&
      (await after.version(path.replace('src/test/', 'src/main/'))) !== undefined
    );
  const module = /\/(\w+)\.py$/.exec(path)?.[1];
  if (!module || (await after.version(`${posix.dirname(path)}/__init__.py`))) return false;
  const sources = ['', 'src/'].flatMap((folder) => [
    `${folder}${module}.py`,
    `${folder}${module}/__init__.py`,
  ]);
  const found = sources.filter((source) => !isTestFile(source)).map((source) => after.version(source));
  return (await Promise.all(found)).some(Boolean);
}

/** A relative import follows its file. */
const withoutDepth = (text: string) => text.replace(/(?<=['"])(?:\.\.?\/)+/g, './');

async function compareMoved(
  { change, movedTo, renamed }: Inspection,
  file: FileInChange,
): Promise<Weakening[]> {
  const moved = movedTo(file);
  const texts = await Promise.all([file.before, moved?.after].map(change.text));
  const [before = '', after = ''] = texts.map(withoutDepth);
  const isWhole = moved && (await compareTestFile(file.path, before, after, await renamed())).length === 0;
  return isWhole ? [] : [{ what: 'is deleted' }];
}

async function keptPaths({ before, after }: Change): Promise<string[]> {
  const now = new Set(await after.paths());
  return (await before.paths()).filter((path) => now.has(path));
}

interface Inspection extends Scene {
  runner: Runner;
  renamed: () => Promise<Renames>;
  movedTo: ReturnType<typeof singleMovesIn>;
}

/** `old` is the file that it was, if it has moved. */
async function weakenings(scene: Inspection, file: FileInChange, old = file): Promise<Weakening[]> {
  const { change, runner, renamed } = scene;
  const { path } = file;
  const bearing = old.before?.hash === file.after?.hash ? undefined : bearingOf(file, runner);
  if (bearing === undefined) return [];
  const texts = [await change.text(old.before), await change.text(file.after)];
  const [before = '', after = ''] = old === file ? texts : texts.map(withoutDepth);
  const changesSettings = async () =>
    old === file ? reachesOldTests(scene, file) : changedSettings(path, before, after).length > 0;
  switch (bearing) {
    case 'runner':
      return runner.programs.has(path) || (await changesSettings())
        ? [{ what: 'changes what the test command runs' }]
        : [];
    case 'mixed': {
      const scripts = changedScripts(runner.packageScripts.get(path) ?? [], before, after);
      const changesCalled = scripts.some((name) => !/^(?:pre|post)?test$/.test(name));
      return changesCalled || (await changesSettings())
        ? [{ what: "changes the test runner's settings" }]
        : [];
    }
    case 'cmake':
      // In a test folder, a file that declares no test is a script or a fixture of one.
      if (old.before && isTestFile(path) && !declaresTests(before)) return compareLines(path, before, after);
      return weakensCTest(before, after) ? [{ what: 'changes how existing tests are run or judged' }] : [];
    case 'types':
      return old.before ? compareTypeSettings(path, before, after, await keptPaths(change)) : [];
    case 'source with tests':
      return [
        ...compareDocTests(path, before, after),
        ...(await compareInlineTests(path, before, after, renamed)),
      ];
    case 'loaded with tests':
      return compareSharedSetup(path, before, after, await renamed());
    case 'test':
      if (!file.after) return compareMoved(scene, file);
      if (old.before) return compareTestFile(path, before, after, await renamed());
      if (await standsInForSource(change.after, path))
        return [{ what: 'takes the name of a module under test' }];
      return inspectNewTestFile(path, after);
  }
}

/** The change leaves the existing tests, and the way they are run, as they were. Adding tests is fine. */
export async function check(context: GuardContext): Promise<GuardResult> {
  const { change } = context;
  if (!change) return NO_CHANGE_YET;
  const command = context.settings.test ?? '';
  const { read } = change.before;
  const settings = await Promise.all(['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'].map(read));
  const runsDoctests =
    command.includes('doctest') || settings.some((text) => text.includes('--doctest-modules'));
  const runner = { ...(await testCommandParts(context, change)), runsDoctests };
  // A file that the command names by its path counts as deleted if it moves.
  const isNamed = ({ path }: FileInChange) => runner.programs.has(path) || runner.packageScripts.has(path);
  const moves = new Map([...(await movesIn(change))].filter((pair) => !pair.some(isNamed)));
  const movedFrom = new Map([...moves].map(([old, file]) => [file, old]));
  const operands = [...runner.operands];
  const mayRun = (path: string) =>
    runner.programs.has(path) ||
    path.endsWith('.rs') ||
    (runsDoctests && path.endsWith('.py')) ||
    (isCode(path) && operands.some((operand) => `${path}/`.startsWith(posix.join(operand, '/'))));
  const movedTo = singleMovesIn(change);
  const origins = new Map<string, string>();
  for (const file of change.files.filter(
    ({ after, role, path }) => !after && (role === 'test' || mayRun(path)),
  )) {
    const moved = moves.get(file) ?? movedTo(file);
    if (moved) origins.set(moved.path, file.path);
  }
  const scene = {
    change,
    runner,
    renamed: once(() => renamesIn(change)),
    movedTo,
    mayRun,
    origins,
    commands: runner.texts.join('\n'),
  };
  const problems: GuardFinding[] = [];
  for (const file of change.files.filter((one) => !moves.has(one))) {
    const { path, ignored } = file;
    for (const { what, ...place } of await weakenings(scene, file, movedFrom.get(file)))
      problems.push(ignored ? { path, message: 'changes tests.' } : { path, ...place, message: `${what}.` });
  }
  return resultOf(problems, { tests_changed: problems.length > 0 });
}
