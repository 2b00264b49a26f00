// `npm start`: checks the built-in specs, then has the built CLI repair a temporary copy of examples/cart.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const cli = resolve(checkout, process.env.GATEHOUSE_DIST ?? 'dist', 'gatehouse.js');
const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-demo-'));
const project = join(scratch, 'cart');
const env = { ...process.env, GATEHOUSE_HOME: join(scratch, 'state') };

function gatehouse(args, { cwd = project, stdout = 'inherit' } = {}) {
  return execFileSync(process.execPath, [cli, ...args], { cwd, env, stdio: ['ignore', stdout, 'inherit'] });
}

function show(words, args, options) {
  console.log(`\n${words}\n\n$ gatehouse ${args.join(' ')}`);
  gatehouse(args, options);
}

// Ctrl-C reaches the CLI too. It is waited for, so that the copy is not removed from under it.
process.on('SIGINT', () => {});

try {
  cpSync(join(checkout, 'examples', 'cart'), project, { recursive: true });
  show('First, the built-in Gates and Guards are checked.', ['check', 'specs'], { cwd: checkout });
  show(
    `Next, a repair loop on a temporary copy of examples/cart, which has two bugs.
No model is used. Each Cog is a small mutation search that finds a fix by trying: it swaps one operator at a
time and runs the real tests. The first knows only comparisons, so Gatehouse has to notice when it is stuck.`,
    ['run'],
  );
  const { checkpoints } = JSON.parse(gatehouse(['checkpoint', 'list', '--json'], { stdout: 'pipe' }));
  show('The repair, against the checkpoint that the run took at its start:', [
    'checkpoint',
    'diff',
    checkpoints.at(-1).id,
  ]);
  console.log('\nThe copy is removed now. In a project of your own, start with `gatehouse init`.');
} catch (error) {
  // A command that fails has said why.
  if (!('status' in error)) throw error;
  process.exitCode = error.status ?? 1;
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
