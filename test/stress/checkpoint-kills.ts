// Kills a process that snapshots, restores, writes and prunes: `tsx test/stress/checkpoint-kills.ts [KILLS] [SEED]`.
// Half of the kills come by the clock, and half just before a call that changes the disk.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { startTrial, victimIn } from '../support/checkpoint-trial';
import { sh } from '../support/tree-state';

async function main(kills = 200, seed = Date.now() % 1e9) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-kills-')));
  const root = join(scratch, 'project');
  process.env.GATEHOUSE_HOME = join(scratch, 'home');
  console.log(`Seed ${seed}, in ${scratch}`);
  const trial = await startTrial(root, 20);
  const kill = victimIn(scratch);
  let interrupted = 0;
  for (const [round, moment] of fc.sample(fc.noBias(fc.nat(600)), { seed, numRuns: kills }).entries()) {
    trial.work();
    await kill([root, trial.a, trial.b], round % 2 ? { step: moment } : { ms: moment / 2 });
    if (await trial.check()) interrupted++;
  }
  console.log(
    `${kills} kills, ${interrupted} of them with a journal open. Each time the tree was whole and nothing was lost.`,
  );
  sh(scratch, 'chmod -R u+w .');
  rmSync(scratch, { recursive: true });
}

void main(...process.argv.slice(2).map(Number));
