import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shadowedSources } from './site-packages';
import { rewrite } from './rewrite';
import { selection } from './select';
import type { Wanted } from './targets';

/** Set by a test runner, `npm run -s` or an editor that started Gatehouse. They would change how the project's runner acts. */
const INHERITED =
  /^(?:NODE_TEST_\w+|NODE_CHANNEL_\w+|NODE_UNIQUE_ID|VITEST(?:_(?:MODE|POOL_ID|WORKER_ID))?|JEST_WORKER_ID|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_\w+)|ELECTRON_RUN_AS_NODE|CLICOLOR_FORCE|FORCE_COLOR|npm_config_loglevel)$/;
/** What keeps a runner from watching, from asking, from stopping early and from hiding tests. */
const ONCE_AND_WHOLE: [RegExp, string][] = [
  [/ --watch(?:All|-all)?(?:=true)?(?= |$)| (?:--looponfail|--watch-path[= ]\S+)(?= |$)/g, ''],
  [/\b((?:mocha|vitest|tsc|ava)\b.*?) -w(?= |$)/, '$1'],
  [/\bvitest (?:watch|dev)\b/, 'vitest run'],
  [/(?:^| )ng test(?!.* --(?:no-)?watch)(?: .*)?$/, '$& --watch=false'],
  [/(?:^| )karma start(?!.* --single-run)(?: .*)?$/, '$& --single-run'],
  [/(?:manage\.py|django-admin|-m django) test(?!.* --(?:no-?input|keepdb))(?: .*)?$/, '$& --noinput'],
  [/(?:react-scripts|craco) test(?!.* --watchAll)(?: .*)?$/, '$& --watchAll=false'],
  // One package's failure would end the others wherever they happened to be.
  [/(?:^| )turbo (?:run )?test\S*(?!.* --continue)(?= |$)/, '$& --continue'],
  [/^pnpm(?=.* (?:-r|--recursive)(?: |$))(?=.* test)(?!.*bail)/, '$& --no-bail'],
  // Gradle skips tests that it has seen pass, and then writes no report.
  [/(?<=\bgradlew?(?:\.bat)?(?: .*)?)(?<!cleanTest| -x) test(?= |$)/, ' cleanTest test'],
  // Go shows nothing of a test that is skipped or gone, and cargo stops at the first binary that fails.
  [/^(?:\w+=\S* )*go test(?= |$)(?!.* -(?:v|json|C)\b)/, '$& -v'],
  [
    /^(?:\w+=\S* )*cargo (?:test|nextest run)(?= |$)(?!.* --(?:(?:no-)?fail-fast|max-fail))/,
    '$& --no-fail-fast',
  ],
];
const BAILS = / --?(?:bail|fail-?fast)\b(?![= ](?:0|false))|\bunittest\b.* -f\b|\bmocha\b.* -b\b/;

/** How to run a test command so that it runs once, to its end, and with no result from a cache. */
export function invocationOf(
  root: string,
  given: string,
  inherited: NodeJS.ProcessEnv,
  { only, withoutCi, uncached }: { only?: Wanted[]; withoutCi?: boolean; uncached?: boolean } = {},
) {
  const env = Object.fromEntries(Object.entries(inherited).filter(([name]) => !INHERITED.test(name)));
  if (!withoutCi) env.CI = 'true';
  if (uncached) env.TURBO_FORCE = env.NX_SKIP_NX_CACHE = 'true';
  // pytest then names the tests that pass, so that one that is gone can be told from one that is fixed.
  // It also goes on past a file that does not load, and past an `-x` in its settings.
  env.PYTEST_ADDOPTS = `-rfEpxX --continue-on-collection-errors --maxfail=0 ${env.PYTEST_ADDOPTS ?? ''}`;
  // CTest and Automake then show what a failing program printed, where they would only name it.
  env.CTEST_OUTPUT_ON_FAILURE = '1';
  if (existsSync(join(root, 'Makefile.am')) && !/\b(?:cmake|ctest)\b/.test(given)) env.VERBOSE = '1';
  if (['go.mod', 'go.work'].some((name) => existsSync(join(root, name))))
    env.GOFLAGS = `-count=1 ${goFlags(root, env)}`.trim();
  const sources = shadowedSources(root, given, env);
  if (sources.length > 0) env.PYTHONPATH = [...sources, env.PYTHONPATH].filter(Boolean).join(delimiter);

  // Not every runner's output says that it stopped at its first failure.
  let bails = false;
  const once = rewrite(root, given, (words) => {
    bails ||= BAILS.test(words.join(' '));
    const edited = ONCE_AND_WHOLE.reduce((text, [from, to]) => text.replace(from, to), words.join(' '));
    return [edited];
  });
  const narrowed = only && selection(root, once.command, only);
  const whole = withBins({ ...env, ...narrowed?.variables }, [...once.bins, ...(narrowed?.bins ?? [])]);
  const { command } = narrowed ?? once;
  // Gradle's messages are only in the XML reports that it writes unasked.
  const report = /\bgradlew?\b/.test(command) ? '**/build/test-results/**/*.xml' : undefined;
  return { command, env: whole, bails, selected: !!narrowed, report };
}

/** The environment with these folders first on its PATH. */
export function withBins(env: NodeJS.ProcessEnv, bins: string[]): NodeJS.ProcessEnv {
  const path = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return bins.length > 0 ? { ...env, [path]: [...new Set(bins), env[path]].join(delimiter) } : env;
}

/**
 * Go would answer the run that confirms a pass from its cache, unless `-count` is set. The variable hides what
 * `go env -w` stored, so that is asked for and kept.
 */
function goFlags(cwd: string, env: NodeJS.ProcessEnv): string {
  const options = { cwd, env: { ...env, GOTOOLCHAIN: 'local' }, encoding: 'utf8', timeout: 10_000 } as const;
  return env.GOFLAGS ?? spawnSync('go', ['env', 'GOFLAGS'], options).stdout?.trim() ?? '';
}
