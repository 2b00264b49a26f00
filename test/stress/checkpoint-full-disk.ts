// Restores on a disk with less and less room: `tsx test/stress/checkpoint-full-disk.ts FOLDER`. FOLDER is an empty
// small file system, such as `mount -t tmpfs -o size=16m tmpfs FOLDER` gives. The project and its store both lie on it.
import assert from 'node:assert/strict';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { openWorkspace } from '../../core/workspace/workspace';
import { startTrial } from '../support/checkpoint-trial';

async function main(disk) {
  const free = () => statfsSync(disk).bavail * statfsSync(disk).bsize;
  assert(free() <= 256 << 20, `${disk} is too large to fill.`);
  const root = join(disk, 'project');
  process.env.GATEHOUSE_HOME = join(disk, 'home');
  const trial = await startTrial(root, 20);
  const workspace = await openWorkspace(root);
  const outcomes = { done: 0, refused: 0 };
  for (let room = 0; room <= 400 << 10; room += 4096) {
    await workspace.restore(trial.b);
    await workspace.prune({ all: true });
    trial.work();
    writeFileSync(join(disk, 'filler'), Buffer.alloc(free() - room));
    try {
      await workspace.restore(trial.a);
      outcomes.done++;
    } catch (error) {
      assert.match(error.message, /disk is full/);
      outcomes.refused++;
      // Rolling back must not wait for room, and neither must making room.
      await workspace.prune({ all: true });
    }
    rmSync(join(disk, 'filler'));
    assert.equal(await trial.check(), false, 'A journal was left open.');
  }
  assert(outcomes.done > 0 && outcomes.refused > 0);
  console.log(
    `${outcomes.refused} restores were refused and ${outcomes.done} done. Each time the tree was whole and nothing was lost.`,
  );
}

void main(resolve(process.argv[2]));
