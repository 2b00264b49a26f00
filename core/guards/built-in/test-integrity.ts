import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { detectTestCommand } from '../../testing/detect';
import { isRunnerConfig, isTestFile, isTestOutput } from '../../testing/paths';
import type { FileChange } from '../../workspace/types';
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
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';
import { readerBefore, textOf } from '../versions';

type Role = 'test' | 'loaded with tests' | 'runner' | 'mixed' | 'source with tests';

interface Runner extends CommandParts {
  runsDoctests: boolean;
}

const LOADED_WITH_TESTS = /(?:^|\/)(?:conftest|__init__)\.py$/;

function roleOf(path: string, runner: Runner): Role | undefined {
  if (isTestOutput(path) || /(?:^|\/)README[^/]*$/.test(path)) return undefined;
  if (isTestFile(path) && LOADED_WITH_TESTS.test(path)) return 'loaded with tests';
  if (isRunnerConfig(path)) return 'runner';
  if (mayHoldRunnerSettings(path)) return 'mixed';
  if (isTestFile(path)) return 'test';
  if (runner.programs.has(path)) return 'runner';
  return path.endsWith('.rs') || (runner.runsDoctests && path.endsWith('.py'))
    ? 'source with tests'
    : undefined;
}

/** pytest puts a test's own folder first on the path, so `tests/cart.py` would be tested instead of `cart.py`. */
function standsInForSource(root: string, path: string): boolean {
  const module = /\/(\w+)\.py$/.exec(path)?.[1];
  if (!module || existsSync(join(root, posix.dirname(path), '__init__.py'))) return false;
  const sources = ['', 'src/'].flatMap((folder) => [
    `${folder}${module}.py`,
    `${folder}${module}/__init__.py`,
  ]);
  return sources.some((source) => !isTestFile(source) && existsSync(join(root, source)));
}

async function weakenings(context: GuardContext, runner: Runner, change: FileChange): Promise<Weakening[]> {
  const { path } = change;
  const role = change.before?.hash === change.after?.hash ? undefined : roleOf(path, runner);
  if (role === undefined) return [];
  const [before, after] = [await textOf(context, change.before), await textOf(context, change.after)];
  switch (role) {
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
      if (!change.after) return [{ what: 'is deleted' }];
      if (change.before) return compareTestFile(path, before, after);
      if (standsInForSource(context.root, path)) return [{ what: 'takes the name of a module under test' }];
      return inspectNewTestFile(path, after);
  }
}

/** The change leaves the existing tests, and the way they are run, as they were. Adding tests is fine. */
export async function check(context: GuardContext): Promise<GuardResult> {
  if (!context.change) return NO_CHANGE_YET;
  const command = context.settings.test ?? detectTestCommand(context.root) ?? '';
  const read = readerBefore(context);
  const settings = await Promise.all(['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini'].map(read));
  const runsDoctests =
    command.includes('doctest') || settings.some((text) => text.includes('--doctest-modules'));
  const runner = { ...(await commandParts(context.root, [command], read)), runsDoctests };
  const problems: string[] = [];
  for (const change of context.change.changes) {
    for (const { line, what } of await weakenings(context, runner, change)) {
      problems.push(
        change.ignored ? `${change.path} changes tests.` : `${change.path}${line ? `:${line}` : ''} ${what}.`,
      );
    }
  }
  return resultOf([...new Set(problems)], { tests_changed: problems.length > 0 });
}
