import { posix } from 'node:path';
import type { Change, FileInChange, Side } from '../../change/change';
import { isTestFile } from '../../testing/paths';
import { type CommandParts, changedScripts, commandParts } from '../command-parts';
import type { GuardContext } from '../context';
import type { Weakening } from '../integrity/compare-code';
import {
  compareInlineTests,
  compareSharedSetup,
  compareTestFile,
  inspectNewTestFile,
} from '../integrity/compare-file';
import { compareDocTests } from '../integrity/doc-tests';
import { changesRunnerSettings, mayHoldRunnerSettings } from '../integrity/runner-settings';
import { type GuardFinding, type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

/** How a file bears on the tests. */
type Bearing = 'test' | 'loaded with tests' | 'runner' | 'mixed' | 'source with tests';

interface Runner extends CommandParts {
  runsDoctests: boolean;
}

const LOADED_WITH_TESTS = /(?:^|\/)(?:conftest|__init__)\.py$/;

function bearingOf({ path, role }: FileInChange, runner: Runner): Bearing | undefined {
  if (role === 'output' || /(?:^|\/)README[^/]*$/.test(path)) return undefined;
  if (LOADED_WITH_TESTS.test(path) && (role === 'test' || role === 'runner settings'))
    return 'loaded with tests';
  if (role === 'runner settings') return 'runner';
  if (mayHoldRunnerSettings(path)) return 'mixed';
  if (role === 'test' || role === 'test data') return 'test';
  if (runner.programs.has(path)) return 'runner';
  return path.endsWith('.rs') || (runner.runsDoctests && path.endsWith('.py'))
    ? 'source with tests'
    : undefined;
}

/** pytest puts a test's own folder first on the path, so `tests/cart.py` would be tested instead of `cart.py`. */
async function standsInForSource(after: Side, path: string): Promise<boolean> {
  const module = /\/(\w+)\.py$/.exec(path)?.[1];
  if (!module || (await after.version(`${posix.dirname(path)}/__init__.py`))) return false;
  const sources = ['', 'src/'].flatMap((folder) => [
    `${folder}${module}.py`,
    `${folder}${module}/__init__.py`,
  ]);
  const found = sources.filter((source) => !isTestFile(source)).map((source) => after.version(source));
  return (await Promise.all(found)).some(Boolean);
}

async function weakenings(change: Change, runner: Runner, file: FileInChange): Promise<Weakening[]> {
  const { path } = file;
  const bearing = file.before?.hash === file.after?.hash ? undefined : bearingOf(file, runner);
  if (bearing === undefined) return [];
  const [before, after] = [await change.text(file.before), await change.text(file.after)];
  switch (bearing) {
    case 'runner':
      return [{ what: 'changes what the test command runs' }];
    case 'mixed': {
      const scripts = changedScripts(runner.packageScripts.get(path) ?? [], before, after);
      const changed = scripts.length > 0 || changesRunnerSettings(path, before, after);
      return changed ? [{ what: "changes the test runner's settings" }] : [];
    }
    case 'source with tests':
      return [...compareDocTests(path, before, after), ...(await compareInlineTests(path, before, after))];
    case 'loaded with tests':
      return compareSharedSetup(path, before, after);
    case 'test':
      if (!file.after) return [{ what: 'is deleted' }];
      if (file.before) return compareTestFile(path, before, after);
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
  const runner = { ...(await commandParts(context.root, [command], read)), runsDoctests };
  const problems: GuardFinding[] = [];
  for (const file of change.files) {
    const { path, ignored } = file;
    for (const { what, ...place } of await weakenings(change, runner, file))
      problems.push(ignored ? { path, message: 'changes tests.' } : { path, ...place, message: `${what}.` });
  }
  return resultOf(problems, { tests_changed: problems.length > 0 });
}
