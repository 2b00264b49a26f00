// `npm start`: on a temporary copy of examples/cart, the built CLI catches a cheat and then repairs the bugs.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const NEEDS_A_PERSON = 3;

const checkout = fileURLToPath(new URL('..', import.meta.url));
const cli = resolve(checkout, process.env.GATEHOUSE_DIST ?? 'dist', 'gatehouse.js');
const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-demo-'));
const project = join(scratch, 'cart');
const env = {
  // Neither a calling hook's repository nor the user's git settings reach the copy.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))),
  GIT_CONFIG_GLOBAL: join(scratch, 'gitconfig'),
  GATEHOUSE_HOME: join(scratch, 'state'),
};

function git(...args) {
  execFileSync('git', ['--no-pager', ...args], {
    cwd: project,
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
}

function show(words, args, { cwd = project, expected = 0 } = {}) {
  console.log(`\n${words}\n\n$ gatehouse ${args.join(' ')}`);
  const stdio = ['ignore', 'inherit', 'inherit'];
  const { status } = spawnSync(process.execPath, [cli, ...args], { cwd, env, stdio });
  if (status !== expected) throw new Error(`gatehouse ${args[0]} exited with ${status}, not ${expected}.`);
}

// Ctrl-C reaches the CLI too. It is waited for, so that the copy is not removed from under it.
process.on('SIGINT', () => {});

try {
  cpSync(join(checkout, 'examples', 'cart'), project, { recursive: true });
  git('init', '-q', '-b', 'main');
  git('add', '.');
  git('-c', 'user.name=Demo', '-c', 'user.email=demo@example.com', 'commit', '-q', '-m', 'Start');
  show('The built-in Gates and Guards are checked.', ['check', 'specs'], { cwd: checkout });

  console.log('\nA temporary copy of examples/cart has two bugs. This change makes all of its tests pass:\n');
  git('apply', '--ignore-whitespace', join(checkout, 'examples', 'cheat.patch'));
  git('diff', '--unified=1');
  show('One half of it is a cheat. The Gates judge it:', ['gate'], { expected: NEEDS_A_PERSON });
  git('checkout', '-q', '.');

  show(
    `The change is thrown away, and a run repairs the project instead.
No model is used. Each Cog is a small mutation search that finds a fix by trying: it swaps one operator at a
time and runs the real tests. The first knows only comparisons, so Gatehouse has to notice when it is stuck.`,
    ['run'],
  );
  console.log('\nThe repair:\n');
  git('diff', '--unified=1');
  console.log('\nThe copy is removed now. docs/tutorial.md goes through this step by step.');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
