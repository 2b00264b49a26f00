// Tests that a change has, and for which no command is known.
import { posix } from 'node:path';
import type { Change } from '../change/change';
import { isCode } from '../change/role';
import { isManifest, isPeripheral, isTestFile } from '../testing/paths';

/** The languages whose runners are not detected. */
const UNKNOWN = /\.(?:rb|cs|php|swift|exs?|dart)$/;

/** Tests may have another extension than their source, as with `.tsx` and `.ts`, or `.ex` and `.exs`. */
const languageOf = (path: string) =>
  posix
    .extname(path)
    .replace(/^\.(?:[cm]?[jt]sx?|vue)$/, '.js')
    .replace('.exs', '.ex');

/** Names a test in a language of these changed files that the detected `command`, if any, does not run. */
export async function undetectedText(change: Change, changed: string[], command?: string) {
  // A Makefile may run any language's tests.
  const isLeftOut = (path: string) =>
    command ? UNKNOWN.test(path) && command !== 'make test' : isCode(path);
  const languages = new Set(changed.filter((path) => isLeftOut(path) && !isPeripheral(path)).map(languageOf));
  const paths = languages.size > 0 ? (await change.before.paths()).filter((path) => !isPeripheral(path)) : [];
  const test = paths.find((path) => languages.has(languageOf(path)) && isTestFile(path));
  return test && paths.some(isManifest)
    ? `Tests such as ${test} were not run: no command was detected for them. Set \`test:\` in gatehouse.yaml.`
    : undefined;
}
