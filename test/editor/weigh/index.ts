// The part of `test/bench/editor.ts` that runs inside the extension host.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, extensions } from 'vscode';
import { lineOf } from '../../../core/track/log';
import { pathsOf } from '../../../core/track/paths';
import { readEvents } from '../../../core/track/runs';
import { printTable, timed } from '../../bench/measure';
import { cleanUp, openCart } from '../suite/editor';
import { BUGGY, RIGHT, WRONG, patch } from '../support/cart';

const table: Record<string, string | number>[] = [];

/** Wall time includes moments when another process had the core. CPU time does not, but includes other threads. */
async function weigh(name, work) {
  await sleep(3_000);
  const longest = { wall: 0, cpu: 0 };
  const clocks = () => ({
    wall: performance.now(),
    cpu: (process.cpuUsage().user + process.cpuUsage().system) / 1000,
  });
  let last = clocks();
  const timer = setInterval(() => {
    const now = clocks();
    longest.wall = Math.max(longest.wall, now.wall - last.wall);
    longest.cpu = Math.max(longest.cpu, Math.min(now.cpu - last.cpu, now.wall - last.wall));
    last = now;
  }, 2);
  const ms = await timed(work);
  await sleep(1_000);
  clearInterval(timer);
  table.push({
    Work: name,
    'Took, ms': ms,
    'Longest block, ms': longest.wall,
    'Longest on the CPU, ms': longest.cpu,
  });
}

async function manyFiles(count) {
  const files = Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`src/${n % 500}/${n}.txt`, `${n}\n`]),
  );
  const { command, write, rows, gatehouse } = await openCart([WRONG, RIGHT], {
    files,
    settings: { test: 'node --test cart.test.js' },
  });
  await commands.executeCommand('gatehouse.runs.focus');
  let checkpoint;
  await weigh(
    `First snapshot, ${count} files`,
    async () => (checkpoint = await command('snapshot', { text: 'All' })),
  );
  write(
    Object.fromEntries(
      Object.keys(files)
        .slice(0, 2_000)
        .map((path) => [path, 'changed']),
    ),
  );
  await weigh('Listing 2,000 changed files', async () => {
    await gatehouse.panel.checkpoints.reveal([gatehouse.projects.all.at(-1).root, checkpoint]);
    assert.match((await rows('checkpoints', /All/)).at(-1).label, /more files/);
  });
  await weigh('Restoring them', () => command('restoreFile', { checkpoint, path: 'src' }));
  await weigh('A run of two attempts there', async () =>
    assert.strictEqual(await command('runLoop'), 'resolved'),
  );
  await cleanUp();
}

async function longHistory() {
  const reply = ({ index }) =>
    patch('cart.js', 'module.exports = { total };', `module.exports = { total, n: 'v${index}' };`);
  const { command, root, runs, read } = await openCart(reply, {
    settings: { test: 'grep exports cart.js; exit 1', limits: { attempts: 200, thrashing: 200 } },
  });
  await weigh('A live run of 200 attempts', () => command('runLoop'));
  assert.deepStrictEqual([runs.summaries[0].attempts, read('cart.js')], [200, BUGGY]);
  await weigh('Its report', () => command('showReport'));

  const events = readEvents(root, runs.summaries[0].run);
  const short = [...events.slice(0, 40), events.at(-1)!];
  for (let n = 1; n < 1_000; n++) {
    const run = `copy-${n}`;
    writeFileSync(
      pathsOf(root, run).log,
      short.map((event) => lineOf('run' in event ? { ...event, run } : event)).join(''),
    );
  }
  await weigh('Reading 1,000 runs afresh', () => command('refresh'));
  assert.strictEqual(runs.summaries.length, 1_000);
  await cleanUp();
}

export async function run() {
  const extension = extensions.getExtension('gatehouse.gatehouse')!;
  assert.ok(!extension.isActive);
  await weigh('Nothing', () => sleep(2_000));
  await weigh('Activation, loading its code included', () => extension.activate());
  await manyFiles(Number(process.env.GATEHOUSE_BENCH_FILES));
  await longHistory();
  printTable('The extension host', table);
  writeFileSync(process.env.GATEHOUSE_TEST_RESULTS!, JSON.stringify({ failures: 0 }));
}
