// What a step of a test command does, going by its text.
import { join, resolve } from 'node:path';
import { type Position, unquoted } from './rewrite';
import { NOT_A_RUN, SELECTORS } from './selectors';
import { textOf } from './targets';

/** Later steps may need what a `build` or an `unknown` step makes. They need nothing of the checks. */
export type StepKind = 'tests' | 'types' | 'lint' | 'build' | 'unknown';

const LAUNCHER =
  /^(?:\w+=\S* |(?:then|do|npx|nyc|c8|cross-env|node|tsx|(?:ba)?sh|\S*python\S*|-m|\S+ (?:run|exec)) )*/;
const NO_STEP =
  /^(?:[[{}:]|(?:cd|echo|printf|mkdir|set|export|test|if|fi|for|while|done|exit|true|command|which|type)(?: |$)|\w+=\S*$|$)| --version$/;
const LINTS =
  /^(?:(?!\S*test)\S*(?:lint\S*|fmt|spell)|prettier|dprint|standard|xo|biome|knip|ruff|black|isort|flake8|(?:cargo|go|deno) (?:fmt|lint|clippy|vet))(?: |$)/;
const CHECKS_TYPES = /^(?:(?:vue-)?tsc|tsgo|tsd|svelte-check|mypy|\w*pyright|(?:ty|pyrefly) check)(?: |$)/;
const BUILDS = /^(?:rimraf|babel|webpack|rollup|esbuild|tsup|(?!docker|podman)\S+ build)(?: |$)/;
/** The `build` scripts of all a workspace's packages. With a filter, the tests may use a build that is not remade. */
const BUILDS_PACKAGES = /^(?:npm|pnpm|yarn workspaces(?: foreach)?|turbo|lerna) run build$/;
const KEEPS_ALL_PACKAGES =
  / (?:-ws|-[rAptvs]+|--(?:workspaces|recursive|all|if-present|silent|parallel|stream|topological))(?= |$)/g;
const RUNS_TESTS =
  /^(?:\S+ test|ava|tape?|uvu|jasmine|karma|qunit|cypress|ctest|bats|rspec|\S*phpunit)(?: |$)/;
const NAMED_FOR_TESTS = /^\S*(?<![a-z])(?:(?:run)?tests?|specs?|e2e|unit|integration)(?![a-z])/;
const TIDIES =
  /codecov|coveralls|^(?:\S+ )?(?:coverage|report|audit|clean)\b|^(?:mv|cat|ls|kill|sleep|touch) /;
const SHIPS = /deploy|publish|release|upload|push/;

const PASSES_ON = /^(?:(?:docker|podman)(?:[ -]compose)? (?:.* )?(?:run|exec)|ssh|(?:ba)?sh -c) /;
const NAMED_FOR_CHECKS = /^\S*(?:check|phpstan|rubocop)|^\S+ (?:check|analy[sz]e)\b/;
const RUNS_TASKS =
  /^(?:\S*[/\\])?(?:g?make|just|tox|nox|gulp|grunt|[rj]ake|nps|wireit|poe|inv(?:oke)?|task|composer|\S+\.(?:bat|cmd|ps1))(?: |$)/;
const RUNS_OWN_TASKS = /\b(?:(?:hatch|pdm|mise|lerna) run|deno task|cargo (?:xtask|make)|yarn workspaces) /;
const STARTS_PROGRAMS =
  /child_process|['"](?:execa|zx|shelljs|cross-spawn|tinyexec|bun)\b|Bun\.(?:spawn|\$)|Deno\.Command|subprocess|\bsystem\(/;
const CALL = /\b(?:(?:spawn|exec|fork)\w*|run|(?:check_)?call|check_output|Popen|system)\(|\$`/;
const IMPORTED_RUNNERS =
  /\b(?:unittest(?!\.mock| import mock)|pytest|doctest|mypy|mocha|jest|jasmine|vitest)\b/g;

const programOf = (command: string) => command.replace(LAUNCHER, '');
export const isRunner = (command: string) => SELECTORS.some(({ starts }) => starts.test(command));

export const isCheck = (kind: StepKind) => kind !== 'build' && kind !== 'unknown';
export const mayBeTests = (command: string) =>
  !NOT_A_RUN.test(command) && !SHIPS.test(command) && !TIDIES.test(programOf(command));
export const isNamedForTests = (command: string) =>
  NAMED_FOR_TESTS.test(programOf(command)) && mayBeTests(command);
export const isNamedForChecks = (command: string) => NAMED_FOR_CHECKS.test(programOf(command));
/** It has a container, another machine or another shell run a command. */
export const passesOn = (command: string) => PASSES_ON.test(command);

/** It has one call that starts a program, and no loop or function that could repeat that. */
function startsOnce(script: string): boolean {
  const [before = '', ...calls] = script.split(CALL);
  return calls.length === 1 && !/\b(?:for|while|forEach|map|function|lambda|def (?!main))\b|=>/.test(before);
}

/** Whether a command whose steps cannot be listed may have several: a task runner, or a script that starts tests. */
export function isOpaque(command: string, { folder }: Position): boolean {
  if (passesOn(command) && command.includes('&&')) return true;
  if (isRunner(command) || !mayBeTests(command)) return false;
  if (RUNS_TASKS.test(programOf(command)) || RUNS_OWN_TASKS.test(command)) return true;
  const words = programOf(command).split(' ');
  const scripts = words.slice(0, 4).map((word) => textOf(resolve(folder, unquoted(word))));
  const startsTests = (text: string) =>
    STARTS_PROGRAMS.test(text) && !startsOnce(text) && /test|spec\b|jest|mocha|\bava\b/i.test(command + text);
  return scripts.some((text) => startsTests(text) || new Set(text.match(IMPORTED_RUNNERS)).size > 1);
}

/** Before the first tests, a script in their folder sets them up, and `tsc` builds them unless it writes nothing. */
export function kindOf(
  command: string,
  { folder, script = '' }: Position,
  followsTests: boolean,
): StepKind | undefined {
  const program = programOf(command);
  if (NO_STEP.test(command.replace(/^(?:then|do) /, ''))) return undefined;
  if (NOT_A_RUN.test(command)) return 'unknown';
  if (LINTS.test(program)) return 'lint';
  if (BUILDS.test(program)) return 'build';
  if (!followsTests && BUILDS_PACKAGES.test(command.replace(KEEPS_ALL_PACKAGES, ''))) return 'build';
  if (CHECKS_TYPES.test(program)) {
    const writesNothing = () =>
      /--noEmit|"noEmit"\s*:\s*true/.test(command + textOf(join(folder, 'tsconfig.json')));
    return followsTests || !/^\S*ts(?:c|go)\b/.test(program) || writesNothing() ? 'types' : 'build';
  }
  if (isRunner(command)) return 'tests';
  const runsTests = RUNS_TESTS.test(program) && !SHIPS.test(program.split(' ', 1).join());
  const isCalledSo = /^tests?[:_-]/.test(script) && mayBeTests(command) && !SHIPS.test(script);
  return runsTests || (followsTests && (isCalledSo || isNamedForTests(command))) ? 'tests' : 'unknown';
}
