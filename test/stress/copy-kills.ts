// Kills a process at random moments while it makes, refreshes, works in and removes a private copy, and while files
// come and go in the project. After each kill the next copy must equal the project: `copy-kills.ts [KILLS]`.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openCopy } from '../../core/copy/copy';
import { pruneCopies } from '../../core/copy/slots';
import { sh, treeState } from '../support/tree-state';

const open = (top) => openCopy({ top, root: top, share: [], quotaMb: 1000 });

function churn(top, count) {
  for (let left = count; left > 0; left--) {
    const file = join(top, ['src', 'out'][randomInt(2)], `d${randomInt(30)}`, `f${randomInt(40)}`);
    mkdirSync(dirname(file), { recursive: true });
    if (randomInt(150) === 0) rmSync(dirname(file), { recursive: true });
    else if (randomInt(5) === 0) rmSync(file, { force: true });
    else writeFileSync(file, String(randomInt(10)));
  }
}

async function victim(top) {
  process.send('started');
  for (;;) {
    const copy = await open(top);
    churn(copy.top, 50);
    await copy[randomInt(2) ? 'accept' : 'revert'](await copy.changes());
    sh(copy.top, 'git commit -qam Agent --allow-empty');
    await copy.resetGit();
    await copy.release();
    if (randomInt(4) === 0) await pruneCopies({ allOf: top });
  }
}

async function main(kills) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-kills-')));
  const top = join(scratch, 'project');
  process.env.GATEHOUSE_HOME = join(scratch, 'home');
  churn(top, 4000);
  sh(top, 'echo out > .gitignore; git init -q; git add -A; git commit -qm Start');
  for (let kill = 0; kill < kills; kill++) {
    const child = fork(process.argv[1], ['victim', top]);
    const ended = once(child, 'exit');
    await once(child, 'message');
    for (let left = randomInt(1, 100); left > 0; left--) await sleep(5).then(() => churn(top, 3));
    child.kill('SIGKILL');
    assert.equal((await ended)[1], 'SIGKILL', 'The process failed by itself.');
    const copy = await open(top);
    assert.deepEqual(treeState(copy.top), treeState(top));
    assert.equal(sh(copy.top, 'git status --porcelain; git fsck --no-dangling'), '');
    await copy.release();
  }
  rmSync(scratch, { recursive: true });
  console.log(`${kills} kills, and every next copy was exact.`);
}

void (process.argv[2] === 'victim' ? victim(process.argv[3]) : main(Number(process.argv[2] ?? 100)));
