import { relative, sep } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { Fault } from '../../core/faults';
import type { RunRequest } from '../../core/loop/inputs';
import { startRun } from '../../core/loop/start';
import { MAX_PLAN_MB } from '../../core/plan/parse';
import { projectRoot } from '../../core/spec/root';
import { targetOf } from '../../core/testing/targets';
import { driveInTerminal } from '../drive';
import { raceInTerminal } from '../race';
import { readInput } from '../read-input';

interface Options {
  json?: boolean;
  /** A file, or false for `--no-plan`. */
  plan?: string | false;
  planOnly?: boolean;
  only?: string[];
  test?: string;
  branch?: string;
  race?: boolean;
}

const EXAMPLES = `
Examples:
  gatehouse run                                  make the failing tests pass
  gatehouse run --only tests/test_cart.py        make these tests pass, and break no other
  gatehouse run "Add tax to Cart.total"          plan first, then work task by task
  gatehouse run "Add tax" --plan-only            wait for you to read or edit the plan
  gatehouse run "Add tax" --plan plan.json       follow your own plan
  gatehouse run --race --branch fix-cart         let every Cog try at once, and commit the first fix

Exit code: 0 resolved, 1 not resolved, 2 wrong use or a broken environment, 3 waiting for a person.`;

function filled(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It is empty.');
  return value;
}

const withTest = (name: string, earlier: string[] = []) => [...earlier, filled(name)];

/** A file is given from the working folder, and the tests run in the project's root. */
function fromRoot(root: string, name: string): string {
  const { file } = targetOf(name, process.cwd());
  return file ? name.replace(file, () => relative(root, file).replaceAll(sep, '/') || '.') : name;
}

async function requestOf(
  root: string,
  given: string | undefined,
  { plan, planOnly }: Options,
): Promise<RunRequest> {
  const goal = given?.trim() || undefined;
  if (typeof plan === 'string') {
    return {
      root,
      goal: goal ?? `Carry out the plan in ${plan}.`,
      plan: { text: String(await readInput(plan, MAX_PLAN_MB)) },
    };
  }
  if (planOnly && goal === undefined) throw new Fault('--plan-only needs a goal to plan for.');
  return { root, goal, plan: planOnly ? 'only' : plan === false ? 'skip' : undefined };
}

export function register(program: Command): void {
  program
    .command('run')
    .description('make the failing tests pass, or reach a goal, under the Gates')
    .argument('[goal]', 'what to do; without it, the job is to make the failing tests pass')
    .option('--only <test>', 'make this file or test pass, and break no other (repeatable)', withTest)
    .option('--test <command>', 'use this test command', filled)
    .option('--plan <file>', 'follow this plan instead of asking a Cog for one')
    .option('--no-plan', 'work on the goal without a plan')
    .addOption(new Option('--plan-only', 'make the plan, then wait for you to read it').conflicts('plan'))
    .option('--branch <name>', 'hand the change over as one commit on this new branch')
    .addOption(
      new Option('--race', 'start every Cog at once; the first change that passes the Gates wins').conflicts(
        'planOnly',
      ),
    )
    .option('--json', 'print one event a line')
    .addHelpText('after', EXAMPLES)
    .action(async (goal: string | undefined, options: Options) => {
      const root = projectRoot(process.cwd());
      const { branch, test } = options;
      const only = options.only?.map((name) => fromRoot(root, name));
      const request = { ...(await requestOf(root, goal, options)), branch, test, only };
      if (options.race) return raceInTerminal(request, options.json);
      await driveInTerminal({ root, json: options.json, test }, (host) => startRun(request, host));
    });
}
