// Kills the CLI, or its agent or tests, at random moments of a run, on Linux:
// `tsx test/stress/run-kills.ts [KILLS] [SEED]`. Afterwards the run is stopped or resumed, in turn.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { startModelServer } from '../support/model-server';
import { reply, RIGHT, runProject, start } from './run-project';

/** The processes at work in the soak's own project folder, all of which it started. */
function processesIn(root) {
  const worksThere = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === root;
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').map(Number).filter(Boolean).filter(worksThere);
}

function kill(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has just ended.
  }
}

async function main(kills = 100, seed = Date.now() % 1e9) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-kills-')));
  console.log(`Seed ${seed}, in ${folder}`);
  const server = await startModelServer(reply(1));
  const cogs = [
    { id: 'model', api: 'openai-chat', base_url: server.url, model: 'scripted' },
    { id: 'wrong', command: 'echo 2 > value.txt; echo junk > junk.txt; sleep 0.05' },
    { id: 'right', command: `sleep 0.05; echo ${RIGHT} > value.txt` },
  ];
  const { root, read, write, state } = runProject(folder, { cogs }, { pause: 0.03 });
  const before = state();
  const cli = async (...args) => (await start(root, ...args).ended).events;

  const started = performance.now();
  await cli('run');
  const lasts = performance.now() - started;
  write('value.txt', '0\n');

  let interrupted = 0;
  for (const [round, moment] of fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: kills }).entries()) {
    const running = start(root, 'run');
    await setTimeout((moment / 1000) * lasts);
    if (round % 4 < 3) running.child.kill('SIGKILL');
    else
      processesIn(root)
        .filter((pid) => pid !== running.child.pid)
        .forEach(kill);
    let { events } = await running.ended;
    for (let waited = 0; processesIn(root).length > 0; waited += 50) {
      assert(waited < 10_000, `Round ${round} left a process behind.`);
      await setTimeout(50);
    }
    if (events.length > 0 && events.at(-1).type !== 'end') {
      interrupted++;
      const { run } = events[0];
      const further = await (round % 2 ? cli('resume', run) : cli('review', run, 'stop'));
      // The kill may have come between the end of the record and the printing of it.
      events = further.at(-1).error ? [{ outcome: (await cli('report', run))[0].status }] : further;
    }
    const resolved = events.at(-1)?.outcome === 'resolved';
    assert.equal(
      read('value.txt'),
      `${resolved ? RIGHT : 0}\n`,
      `Round ${round}: ${JSON.stringify(events.at(-1))}`,
    );
    write('value.txt', '0\n');
    assert.equal(state(), before, `Round ${round}`);
  }
  await server.close();
  rmSync(folder, { recursive: true });
  console.log(
    `${kills} kills, ${interrupted} of them interrupting the CLI mid-run. Nothing was lost or left behind.`,
  );
}

void main(...process.argv.slice(2).map(Number));
