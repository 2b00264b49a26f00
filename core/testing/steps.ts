// The steps of a test command such as `eslint . && jest && tsc --noEmit`, where one that fails keeps the rest from running.
import type { ShellOptions } from '../process/shell';
import { recipeOf } from './recipes';
import { type Position, type Rewritten, rewrite } from './rewrite';
import {
  type StepKind,
  isCheck,
  isNamedForTests,
  isOpaque,
  isRunner,
  kindOf,
  mayBeTests,
  passesOn,
} from './step-kinds';
import type { TestRun } from './types';

export interface Step {
  command: string;
  kind: StepKind;
  /** Which of the line's commands it is. The steps of one recipe, as of make or tox, share theirs. */
  at: number;
  /** It may have steps or rounds of its own, and nothing shows that the one that failed was its last. */
  isOpaque: boolean;
}

type Command = Position & { command: string };

/** Printed when a step that is run alone starts. */
export const STEP_STARTS = 'GATEHOUSE_STEP_STARTS';
/** Does nothing, in a POSIX shell and in cmd. */
const NOTHING = ['cd', '.'];
const DEEPEST_RECIPE = 2;

/** What a step is piped into, or falls back on, belongs to that step. */
const isTail = ({ joiner }: Position) => joiner.startsWith('|');

function commandsOf(root: string, line: string): Command[] {
  const commands: Command[] = [];
  const note = (words: string[], position: Position) => {
    commands.push({ command: words.join(' '), ...position });
    return words;
  };
  rewrite(root, line, note, { everyScript: true });
  return commands;
}

async function throughRecipes(one: Command, env: NodeJS.ProcessEnv, depth = 0): Promise<Command[]> {
  if (isTail(one)) return [];
  const recipe = depth < DEEPEST_RECIPE && (await recipeOf(one.command, { cwd: one.folder, env }));
  if (!recipe) return [one];
  const commands: Command[] = [];
  for (const inner of commandsOf(one.folder, recipe))
    commands.push(...(await throughRecipes(inner, env, depth + 1)));
  return commands;
}

/** The line's steps in their order, through package scripts and recipes. */
export async function stepsOf(line: string, { cwd, env }: ShellOptions): Promise<Step[]> {
  const steps: Step[] = [];
  const looped: Step[] = [];
  let [hasTests, loops] = [false, 0];
  for (const [at, outer] of commandsOf(cwd, line).entries()) {
    for (const { command, ...position } of await throughRecipes(outer, env)) {
      if (/^(?:do )?(?:for|while) /.test(command)) loops++;
      if (command === 'done') loops--;
      const kind = kindOf(command, position, hasTests);
      if (!kind) continue;
      const own = command.replace(/^(?:then|do) /, '');
      const mayTest = kind === 'tests' || kind === 'unknown';
      const step = { command: own, kind, at, isOpaque: mayTest && isOpaque(own, position) };
      steps.push(step);
      if (loops > 0) looped.push(step);
      hasTests ||= kind === 'tests';
    }
  }
  // Where no step is known to run tests, the last one is taken to.
  const last = steps.at(-1);
  if (!hasTests && last?.kind === 'unknown' && (mayBeTests(last.command) || passesOn(last.command)))
    last.kind = 'tests';
  for (const step of looped) step.isOpaque ||= step.kind === 'tests';
  return steps;
}

/** The runners of tests whose output a run holds. */
export const testRunnersOf = ({ runner }: TestRun) =>
  runner.split('+').filter((name) => !['generic', 'checker', 'tsc'].includes(name));

/** make, just, tox, nox and npm print each command as they start it. */
function lastPrinted(steps: Step[], output: string): number {
  const commands = steps.map(({ command }) => command);
  const known = new Set(commands);
  let last = -1;
  for (const line of output.split(/\r?\n/)) {
    const printed = line.replace(/^[^&;]*> |^\++ /, '');
    if (known.has(printed)) last = Math.max(last, commands.indexOf(printed, last + 1));
  }
  return last;
}

/** Which of the steps a failed run is known to have reached. */
export function reachedBy(run: TestRun, steps: Step[]): number {
  const failsTests = run.failures.some(({ kind }) => kind === 'test');
  const seen = testRunnersOf(run).length || (failsTests || run.counts ? 1 : 0);
  const tests = steps
    .filter((step) => step.kind === 'tests' || step.isOpaque || isNamedForTests(step.command))
    .slice(0, seen);
  const lastSeen = steps.findLastIndex((step) => tests.includes(step));
  // Tests that have all passed did not fail the command. The next step did, if it is a checker or cannot be run to see.
  const next = steps[lastSeen + 1]?.kind;
  const hasPassed = !failsTests && !!run.counts?.passed && !/coverage/i.test(run.output.slice(-500));
  const isNext =
    (hasPassed && next === 'unknown') || (seen > 0 && /checker|tsc/.test(run.runner) && next !== 'tests');
  return Math.max(0, lastSeen + Number(isNext), lastPrinted(steps, run.output));
}

/** The checks after the step at `reached`. An unknown step after the tests may be one. */
export function checksAfter(steps: Step[], reached: number): Step[] {
  const firstTests = steps.findIndex(({ kind }) => kind === 'tests');
  return steps.filter(
    ({ kind, command }, at) =>
      at > reached &&
      (isCheck(kind) || (firstTests >= 0 && at > firstTests && kind === 'unknown' && mayBeTests(command))),
  );
}

/**
 * The line with only its command at `wanted`, and what prepares for that. There is none if that would run an unknown
 * command which the user has put behind passing tests, or if the line does more than stop at a failure.
 */
export function alone(root: string, line: string, steps: Step[], wanted: number): Rewritten | undefined {
  function isLeftOut(at: number): boolean {
    const kinds = steps.filter((step) => step.at === at).map(({ kind }) => kind);
    return (
      at > wanted || (at < wanted && (kinds.includes('tests') || (kinds.length > 0 && kinds.every(isCheck))))
    );
  }
  const firstTests = steps.find(({ kind }) => kind === 'tests')?.at ?? Infinity;
  if (steps.some(({ kind, at }) => kind === 'unknown' && at > firstTests && !isLeftOut(at))) return undefined;

  let [at, head, isChain] = [-1, -1, true];
  const edit = (words: string[], position: Position) => {
    at++;
    if (!isTail(position)) head = at;
    isChain &&= /^(?:|&&|\|\|?)$/.test(position.joiner);
    if (at === wanted) return ['echo', STEP_STARTS, '&&', ...words];
    // A fallback, as in `a && b || exit 1`, also answers for the steps before its own.
    return position.joiner !== '||' && isLeftOut(head) ? NOTHING : words;
  };
  const rewritten = rewrite(root, line, edit, { everyScript: true });
  return isChain ? rewritten : undefined;
}

/** The program and what it is run on, without options and variables, whose values may be secrets. */
export function nameOf({ command }: Step): string {
  const words = command.replace(/^(?:\w+=\S* )*/, '').split(' ');
  const option = words.findIndex((word) => /^-(?!m$|-test$)|=/.test(word));
  return words.slice(0, option > 0 ? Math.min(option, 3) : 3).join(' ');
}

/** Whether the line may exit with 0 after its runner has failed: it has a pipe, a fallback or an unknown command. */
export function mayMaskFailure(root: string, line: string): boolean {
  return commandsOf(root, line).some(
    ({ command, ...position }) =>
      !/^(?:|&&)$/.test(position.joiner) ||
      (!isRunner(command) && /^(?:tests|unknown)$/.test(kindOf(command, position, false) ?? '')),
  );
}

export function buildsFirst(root: string, line: string): boolean {
  const kinds = commandsOf(root, line)
    .filter(({ command }) => !command.includes('rimraf'))
    .map(({ command, ...position }) => kindOf(command, position, false));
  return kinds.find((kind) => kind === 'build' || kind === 'tests') === 'build';
}
