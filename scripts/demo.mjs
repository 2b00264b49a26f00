// `npm start`: checks the built-in specs, then has the built CLI repair a temporary copy of examples/cart.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('..', import.meta.url));
const cli = resolve(checkout, process.env.GATEHOUSE_DIST ?? 'dist', 'gatehouse.js');
const scratch = mkdtempSync(join(tmpdir(), 'gatehouse-demo-'));
const project = join(scratch, 'cart');
const env = { ...process.env, GATEHOUSE_HOME: join(scratch, 'state') };

const STEPS = [
  { say: 'First, the built-in Gates and Guards are checked.', cwd: checkout, args: ['check', 'specs'] },
  {
    say: `Next, a repair loop on a temporary copy of examples/cart, which has two bugs.
No model is used. Each Cog is a small mutation search that finds a fix by trying: it swaps one operator at a
time and runs the real tests. The first knows only comparisons, so Gatehouse has to notice when it is stuck.`,
    cwd: project,
    args: ['run'],
  },
  { say: 'The run took checkpoints, and each can be restored.', cwd: project, args: ['checkpoint', 'list'] },
  { say: 'Its record has every attempt, Gate and change.', cwd: project, args: ['report'] },
];

// Ctrl-C reaches the CLI too. It is waited for, so that the copy is not removed from under it.
process.on('SIGINT', () => {});

try {
  cpSync(join(checkout, 'examples', 'cart'), project, { recursive: true });
  for (const { say, cwd, args } of STEPS) {
    console.log(`\n${say}\n\n$ gatehouse ${args.join(' ')}`);
    const [code] = await once(
      spawn(process.execPath, [cli, ...args], { cwd, env, stdio: ['ignore', 'inherit', 'inherit'] }),
      'exit',
    );
    process.exitCode = code ?? 1;
    if (code !== 0) break;
  }
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
if (process.exitCode === 0)
  console.log('\nThe copy has been removed. In a project of your own, start with `gatehouse init`.');
