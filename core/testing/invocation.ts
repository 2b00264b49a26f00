import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scriptsOf } from './detect';

export interface Invocation {
  command: string;
  env: NodeJS.ProcessEnv;
  /** The runner was told to stop at its first failure, which not every runner's output says. */
  bails: boolean;
}

/** Set by a test runner or an editor that started Gatehouse. They would change how the project's runner acts. */
const INHERITED =
  /^(?:NODE_TEST_\w+|NODE_CHANNEL_\w+|NODE_UNIQUE_ID|VITEST(?:_(?:MODE|POOL_ID|WORKER_ID))?|JEST_WORKER_ID|PYTEST_(?:CURRENT_TEST|VERSION|XDIST_\w+)|ELECTRON_RUN_AS_NODE|CLICOLOR_FORCE|FORCE_COLOR)$/;
const PACKAGE_SCRIPT = /^(npm|pnpm|yarn|bun) +(?:run(?:-script)? +)?([\w:.-]+)( +-- .*| +-.*)?$/;
const WATCH_FLAG = / --watch(?:All|-all)?(?:=true)?(?= |$)| (?:--looponfail|--watch-path[= ]\S+)(?= |$)/g;
const SHORT_WATCH_FLAG = /\b((?:mocha|vitest|tsc|ava)\b[^&|;]*?) -w(?= |$)/g;
const BAILS = / --?(?:bail|fail-?fast)\b(?![= ](?:0|false))|\bunittest\b.* -f\b|\bmocha\b.* -b\b/;

/** How to run a test command so that it runs once, to its end, and for real. */
export function invocationOf(root: string, given: string, inherited: NodeJS.ProcessEnv): Invocation {
  const env = Object.fromEntries(Object.entries(inherited).filter(([name]) => !INHERITED.test(name)));
  env.CI = 'true';
  // pytest then names the tests that pass, so that one that is gone can be told from one that is fixed.
  env.PYTEST_ADDOPTS = `-rfEpxX ${env.PYTEST_ADDOPTS ?? ''}`.trim();
  if (existsSync(join(root, 'go.mod'))) env.GOFLAGS = `-count=1 ${goFlags(root, env)}`.trim();

  const [, client = '', name = '', args = ''] = PACKAGE_SCRIPT.exec(given.trim()) ?? [];
  const script = scriptOf(root, name === 't' ? 'test' : name);
  const bails = BAILS.test(`${given} ${script}`);

  const command = showingEveryTest(withoutWatch(given));
  if (withoutWatch(script) === script) return { command, env, bails };

  // A flag inside a script cannot be taken back from outside, so the script's own text is run, with its hooks.
  const hook = (when: string) => (scriptOf(root, when + name) ? [`${client} run ${when}${name}`] : []);
  const path = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  env[path] = [join(root, 'node_modules', '.bin'), env[path]].join(delimiter);
  const once = withoutWatch(script + args.replace(/^ +-- /, ' '));
  return { command: [...hook('pre'), once, ...hook('post')].join(' && '), env, bails };
}

/** By default Go shows nothing of a test that is skipped or gone, and cargo stops at the first binary that fails. */
function showingEveryTest(command: string): string {
  return command
    .replace(/(^|&& )go test(?= |$)(?!.* -(?:v|json|C)\b)/, '$1go test -v')
    .replace(/(^|&& )cargo test(?= |$)(?!.* --no-fail-fast)/, '$1cargo test --no-fail-fast');
}

function withoutWatch(command: string): string {
  return command
    .replace(WATCH_FLAG, '')
    .replace(SHORT_WATCH_FLAG, '$1')
    .replace(/\bvitest (?:watch|dev)\b/, 'vitest run');
}

/** A script's text, followed through scripts that only run another. */
function scriptOf(root: string, name: string, depth = 0): string {
  const file = join(root, 'package.json');
  const script = name && existsSync(file) ? scriptsOf(readFileSync(file, 'utf8'))[name] : undefined;
  if (typeof script !== 'string') return '';
  const [, , inner, args = ''] = PACKAGE_SCRIPT.exec(script) ?? [];
  const followed = inner && depth < 5 ? scriptOf(root, inner, depth + 1) : '';
  return followed ? followed + args.replace(/^ +-- /, ' ') : script;
}

/**
 * Go would answer the run that confirms a pass from its cache, unless `-count` is set. The variable hides what
 * `go env -w` stored, so that is asked for and kept.
 */
function goFlags(cwd: string, env: NodeJS.ProcessEnv): string {
  const options = { cwd, env: { ...env, GOTOOLCHAIN: 'local' }, encoding: 'utf8', timeout: 10_000 } as const;
  return env.GOFLAGS ?? spawnSync('go', ['env', 'GOFLAGS'], options).stdout?.trim() ?? '';
}
