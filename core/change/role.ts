import { posix } from 'node:path';
import { isManifest, isRunnerConfig, isTestFile, isTestOutput } from '../testing/paths';

export type Role = 'source' | 'test' | 'test data' | 'runner settings' | 'manifest' | 'output';

const BYTECODE = /\.py[co]$/;
/** A sample of a report, such as `junit.xml`, that a test reads. */
const SAMPLE =
  /(?:^|\/)(?:_*fixtures?_*|test[-_]?data|resources)\/(?:[^./]+\/)*[^./]+\.(?:xml|json|out|info)$/;
/** Not `.js`, which coverage reports come with. */
const NEVER_OUTPUT = /\.(py|[cm]?tsx?|jsx|go|rs|java|kt|rb|cs|php|swift|c|cc|cpp|h)$/;
const CODE =
  /\.(py|[cm]?[jt]sx?|vue|go|rs|java|kts?|scala|groovy|rb|cs|php|swift|exs?|dart|lua|c|cc|cpp|h|hpp|sh|bats|t)$/;

export const isCode = (path: string) => CODE.test(path);

export const isProse = ({ path, role }: { path: string; role: Role }) =>
  role === 'source' && /(?<!CMakeLists)\.(?:md|rst|txt|adoc)$/.test(path);

const kindOf = (path: string) => `${path.split('/', 1)[0]}/*${posix.extname(path)}`;
/** Source folders are called `coverage` and `target` too. */
const isOutputOnlyAtTop = (path: string) => !isTestOutput(`src/${path}`);

/**
 * Those of these files that running tests or a build wrote. A file that the project had is not, bytecode aside. Nor
 * is a new one in a top-level folder such as `coverage/`, if it is code or the project has its like there.
 */
export async function outputsAmong(
  files: { path: string; existed: boolean }[],
  pathsBefore: () => Promise<string[]>,
): Promise<Set<string>> {
  const suspects = files
    .filter(({ path, existed }) => isTestOutput(path) && (!existed || BYTECODE.test(path)))
    .map(({ path }) => path)
    .filter((path) => !SAMPLE.test(path) || isTestOutput(`${posix.dirname(path)}/a`));
  const known = new Set(suspects.some(isOutputOnlyAtTop) ? (await pathsBefore()).map(kindOf) : []);
  return new Set(
    suspects.filter(
      (path) => !isOutputOnlyAtTop(path) || !(NEVER_OUTPUT.test(path) || known.has(kindOf(path))),
    ),
  );
}

/** The role of a file that is not output. */
export function roleOf(path: string): Exclude<Role, 'output'> {
  if (isRunnerConfig(path)) return 'runner settings';
  if (isTestFile(path)) return isCode(path) ? 'test' : 'test data';
  return isManifest(path) ? 'manifest' : 'source';
}

const TEST_CODE =
  /\b(?:assert|expect|describe|unittest|pytest|testing|should)|\b(?:it|test)\s*[(.]|\b(?:def|class|fn|func|void) +test|@Test|#\[\w*:*test|\b(?:exit|throw|raise)\b.*\bfail/i;

/** Source can have a test's name, as `ab_test.py` does. Outside a test folder, a test must also read like one. */
export async function roleByContent(
  path: string,
  read: () => Promise<string>,
): Promise<Exclude<Role, 'output'>> {
  const role = roleOf(path);
  const byNameAlone =
    role === 'test' &&
    !isTestFile(`${posix.dirname(path)}/a`) &&
    /[a-z\d](?:_test\.py|_spec\.\w+|(?:Test|Spec)\.\w+|[_-](?:test|spec)\.[cm]?[jt]s)$/.test(path);
  return byNameAlone && !TEST_CODE.test(await read()) ? 'source' : role;
}
