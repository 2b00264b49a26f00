// Fills the disk in the middle of a run: `tsx test/stress/run-full-disk.ts FOLDER`. FOLDER is an empty small file
// system, such as `mount -t tmpfs -o size=16m tmpfs FOLDER` gives. The project and its state both lie on it.
import assert from 'node:assert/strict';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { startModelServer } from '../support/model-server';
import { reply, runProject, start } from './run-project';

async function main(disk) {
  const free = () => statfsSync(disk).bavail * statfsSync(disk).bsize;
  assert(free() <= 256 << 20, `${disk} is too large to fill.`);
  const filler = join(disk, 'filler');
  let room = 0;
  const server = await startModelServer(() => {
    writeFileSync(filler, Buffer.alloc(Math.max(free() - room, 0)), { flag: 'a' });
    return reply(1);
  });
  const cogs = [{ id: 'm', api: 'openai-chat', base_url: server.url, model: 'scripted' }];
  const { root, read, state } = runProject(disk, { cogs, limits: { attempts: 1 } });
  const before = state();
  let failed = 0;
  for (; room <= 120 << 10; room += 4096) {
    const { events, stderr, exitCode } = await start(root, 'run').ended;
    rmSync(filler);
    if (exitCode === 2) {
      failed++;
      assert.match(stderr, /disk is full|no space left/i);
      await start(root, 'review', events[0].run, 'stop').ended;
    }
    assert.equal(read('value.txt') + state(), `0\n${before}`, `With ${room} bytes free`);
  }
  await server.close();
  console.log(`${failed} runs met the full disk. Each said so, and was rolled back with nothing lost.`);
}

void main(resolve(process.argv[2]));
