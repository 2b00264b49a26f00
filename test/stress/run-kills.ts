// Kills the CLI, or its agent or tests, at random moments of a run, on Linux: `tsx test/stress/run-kills.ts [KILLS] [SEED]`.
// Every other kill aims at the hand-over. The user works on meanwhile, and then stops or resumes the run.
import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readlinkSync, realpathSync, rmSync, watch } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { startModelServer } from '../support/model-server';
import { reply, RIGHT, runProject, start } from './run-project';

/** The right change has this many more files, so that handing it over takes long enough to be hit. */
const PARTS = 200;

/** The processes at work in the soak's own folder, all of which it started. */
function processesIn(folder) {
  const worksThere = (pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(`${folder}/`);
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

/** Resolves once the run has made so many writes to the project, or has ended. */
async function writesTo(root, count, running) {
  let watcher;
  const reached = new Promise((done) => (watcher = watch(root, () => count-- <= 0 && done(undefined))));
  await Promise.race([reached, running.ended]);
  watcher.close();
}

async function main(kills = 100, seed = Date.now() % 1e9) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-kills-')));
  console.log(`Seed ${seed}, in ${folder}`);
  const server = await startModelServer(reply(1));
  const cogs = [
    { id: 'model', api: 'openai-chat', base_url: server.url, model: 'scripted' },
    { id: 'wrong', command: 'echo 2 > value.txt; echo junk > junk.txt; sleep 0.05' },
    {
      id: 'right',
      command: `echo ${RIGHT} > value.txt; for n in $(seq ${PARTS}); do echo $n > part-$n; done`,
    },
  ];
  const { root, read, write, state } = runProject(folder, { cogs }, { pause: 0.03 });
  write('notes.txt', '');
  const before = state();
  const cli = async (...args) => (await start(root, ...args).ended).events;
  const parts = () => readdirSync(root).filter((name) => name.startsWith('part-')).length;

  const started = performance.now();
  await cli('run');
  const lasts = performance.now() - started;
  await cli('undo');

  const seen = { interrupted: 0, handingOver: 0 };
  for (const [round, moment] of fc.sample(fc.noBias(fc.nat(1000)), { seed, numRuns: kills }).entries()) {
    const running = start(root, 'run');
    await (round % 2 ? writesTo(root, moment, running) : setTimeout((moment / 1000) * lasts));
    const others = processesIn(folder).filter((pid) => pid !== running.child.pid);
    if (round % 8 === 0) others.forEach(kill);
    else running.child.kill('SIGKILL');
    const { events } = await running.ended;
    for (let waited = 0; processesIn(folder).length > 0; waited += 50) {
      assert(waited < 10_000, `Round ${round} left a process behind.`);
      await setTimeout(50);
    }
    write('notes.txt', `round ${round}`);
    let outcome = events.at(-1)?.outcome;
    if (events.length > 0 && !outcome) {
      seen.interrupted++;
      if (state() !== before) seen.handingOver++;
      const { run } = events[0];
      await (round % 4 < 2 ? cli('resume', run) : cli('review', run, 'stop'));
      outcome = (await cli('report', run))[0].status;
    }

    // The change is in the project whole or not at all, and one undo takes it out.
    const found = [read('value.txt'), parts()];
    const isThere = found[0] !== '0\n';
    assert.deepEqual(found, isThere ? [`${RIGHT}\n`, PARTS] : ['0\n', 0], `Round ${round}, ${outcome}`);
    assert.equal(isThere, outcome === 'resolved', `Round ${round} is ${outcome}`);
    if (isThere) await cli('undo');
    assert.deepEqual([state(), read('notes.txt')], [before, `round ${round}`], `Round ${round}`);
  }
  await server.close();
  rmSync(folder, { recursive: true });
  console.log(
    `${kills} kills: ${seen.interrupted} interrupted the CLI, ${seen.handingOver} of them while it handed over. Nothing was lost or left behind.`,
  );
}

void main(...process.argv.slice(2).map(Number));
