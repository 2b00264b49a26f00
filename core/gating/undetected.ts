// Tests that a change has, and for which no command is known.
import { posix } from 'node:path';
import type { Change } from '../change/change';
import { isCode } from '../change/role';
import { startsOf } from '../process/needs';
import { isManifest, isPeripheral, isTestFile } from '../testing/paths';

/** The languages whose runners are not detected. */
const UNKNOWN = /\.(?:rb|cs|php|swift|exs?|dart)$/;
/** What starts their tests. A Makefile may run any language's. */
const RUNNER =
  /\b(?:make|rspec|rake|rails|ruby|php|phpunit|pest|composer|dotnet|swift|xcodebuild|mix|dart|flutter)\b/;

/** Tests may have another extension than their source, as with `.tsx` and `.ts`, or `.ex` and `.exs`. */
const mainExtensionOf = (path: string) =>
  posix
    .extname(path)
    .replace(/^\.(?:[cm]?[jt]sx?|vue)$/, '.js')
    .replace('.exs', '.ex');

/** Names a test in a language of these changed files that the detected `command`, if any, does not run from `cwd`. */
export async function undetectedText(change: Change, changed: string[], cwd: string, command?: string) {
  const isLeftOut = (path: string) => (command ? UNKNOWN.test(path) : isCode(path));
  const languages = new Set(
    changed.filter((path) => isLeftOut(path) && !isPeripheral(path)).map(mainExtensionOf),
  );
  if (languages.size === 0) return undefined;
  if (startsOf(command ?? '', { cwd, env: {} }).some(({ words }) => RUNNER.test(words.join(' '))))
    return undefined;
  const paths = (await change.before.paths()).filter((path) => !isPeripheral(path));
  // A folder of tests that do run may hold samples in other languages.
  const isTest = (path: string) => isTestFile(command ? posix.basename(path) : path);
  const test = paths.find((path) => languages.has(mainExtensionOf(path)) && isTest(path));
  return test && paths.some(isManifest)
    ? `Tests such as ${test} were not run: no command was detected for them. Set \`test:\` in gatehouse.yaml.`
    : undefined;
}
