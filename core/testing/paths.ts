// What a path is to the tests, going by the conventions of each ecosystem. Paths use forward slashes.

const TEST_FOLDER = /(^|\/)(tests?|spec|__tests__|__snapshots__|__mocks__|testdata|e2e|[\w-]+\.Tests?)\//;
const TEST_NAMES = [
  /[._-](test|spec|cy)(-d)?\.[cm]?[jt]sx?$/,
  /^test([._-].*)?\.([cm]?[jt]sx?|py|sh|rb|c|cc|cpp)$/,
  /^(tests\.(py|rs)|conftest\.py)$/,
  /_(tests?|spec|unittest)\.(py|go|rs|rb|exs|c|cc|cpp|dart|lua|sh)$/,
  /([a-z\d](IT|Spec)|Tests?|TestCase)\.(java|kt|scala|groovy|cs|php|swift)$/,
  /\.(snap|bats|feature|t)$/,
];
const RUNNER_CONFIGS = [
  /^(jest|vitest|playwright|cypress|ava|karma|wdio)\.([\w-]+\.)?(config|conf|setup|workspace)\.\w+$/,
  /^(\.mocharc(\.\w+)?|mocha\.opts|\.taprc|\.nycrc(\.\w+)?|\.c8rc(\.\w+)?|setupTests\.\w+)$/,
  /^(\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|conftest\.py|\.coveragerc|(site|user)customize\.py)$/,
  /^(nextest\.toml|\.rspec|phpunit\.xml(\.dist)?|testng\.xml|junit-platform\.properties)$/,
];
const MANIFESTS = [
  /^(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|bun\.lockb?)$/,
  /^(pyproject\.toml|setup\.(py|cfg)|Pipfile(\.lock)?|(poetry|uv|pdm)\.lock|environment\.ya?ml)$/,
  /^([\w.-]*requirements|constraints)[\w.-]*\.(txt|in)$/,
  /^(go\.(mod|sum|work|work\.sum)|Cargo\.(toml|lock)|pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  /^(gradle\.lockfile|libs\.versions\.toml|Gemfile(\.lock)?|composer\.(json|lock)|mix\.(exs|lock))$/,
  /^(deno\.(jsonc?|lock)|packages\.lock\.json)$|\.(csproj|gemspec)$/,
];
const REPORTS = [
  /(^|\/)(htmlcov|\.nyc_output|surefire-reports|failsafe-reports)\//,
  /(^|\/)(coverage\/(lcov-report|tmp)|build\/(test-results|reports))\//,
  /(^|\/)(\.coverage(\.[^/]+)?|coverage(-final)?\.(xml|json|out)|lcov\.info|junit\.xml)$/,
  /\.(gcda|profraw)$/,
];
const OUTPUTS = [
  ...REPORTS,
  /(^|\/)(__pycache__|node_modules|[\w.-]+\.egg-info|build\/(classes|tmp))\//,
  /(^|\/)\.(pytest_cache|mypy_cache|ruff_cache|hypothesis|tox|nox|gradle|turbo|vite|tap)\//,
  /(^|\/)\.aider\.(chat\.history\.md$|input\.history$|tags\.cache\.v\d+\/)/,
  /(^|\/)target\/(debug|release|tmp|classes|test-classes|maven-status|generated-[\w-]+)\//,
  /\.(py[co]|tsbuildinfo|gcno)$|(^|\/)\.eslintcache$/,
];

/** Source folders have these names too, so they count only at the top, and never hide a test or a manifest. */
const REPORT_AT_TOP = /^(coverage|target\/site|test-results|playwright-report)\//;

const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const matches = (patterns: RegExp[], text: string) => patterns.some((pattern) => pattern.test(text));

/** A test, or a fixture or snapshot of one. */
export function isTestFile(path: string): boolean {
  if (matches(OUTPUTS, path)) return false;
  // Under `src/main`, and in a nested `spec` folder, only its own name can make a file a test.
  const inTestFolder = TEST_FOLDER.test(path.replace(/(^|\/)src\/main\/.*/, '').replace(/\/spec\//g, '/'));
  return inTestFolder || matches(TEST_NAMES, nameOf(path));
}

/** A file whose whole job is to say which tests run, and how. */
export function isRunnerConfig(path: string): boolean {
  return matches(RUNNER_CONFIGS, nameOf(path));
}

/** A manifest or a lockfile: it says what must be installed. */
export function isManifest(path: string): boolean {
  if (matches(OUTPUTS, path)) return false;
  return matches(MANIFESTS, nameOf(path)) || /(^|\/)requirements\/[^/]+\.(txt|in)$/.test(path);
}

/** What running tests writes: caches, coverage and build output. */
export function isTestOutput(path: string): boolean {
  return matches(OUTPUTS, path) || REPORT_AT_TOP.test(path) || path.startsWith('target/');
}

/** Unlike a cache, it is not checked against the code when it is read. */
export const isTestReport = (path: string) => matches(REPORTS, path) || REPORT_AT_TOP.test(path);

/** An ignored file that is more than a cache or a report. */
export function mayDecideTests(path: string): boolean {
  return !isTestOutput(path) || /(?:^|\/)node_modules\/[^.]/.test(path);
}

/** It lies among examples, docs or others' code, which the project's tests do not build on. */
export function isPeripheral(path: string): boolean {
  return /(?:^|\/)(?:examples?|docs?|templates?|fixtures|vendor|third_party)\//.test(path);
}
