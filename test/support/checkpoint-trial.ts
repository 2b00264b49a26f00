// A project with two very different checkpoints, and the checks that must hold however a change between them ends.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { buildSync } from 'esbuild';
import { needsRecovery } from '../../core/workspace/writing/recover';
import { storeFolder } from '../../core/workspace/store/store';
import { openWorkspace } from '../../core/workspace/workspace';
import { sh, stagingState, treeState } from './tree-state';

export async function startTrial(root, files) {
  mkdirSync(root, { recursive: true });
  const fill = (text) => `for n in $(seq 0 ${files}); do seq $n 900 | sed s/^/${text}/ > f$n; done`;
  sh(
    root,
    `git init -q --template=; ${fill('a')}; mkdir -p d/e ro; echo 1 > d/e/x; echo 2 > swap; echo 3 > ro/r; ln -s f0 link`,
  );
  sh(root, 'git add -A; git commit -qm start; chmod 555 ro');
  const workspace = await openWorkspace(root);
  const stateOf = () => {
    const { mine: _, ...tree } = treeState(root) as any;
    return { tree, staging: stagingState(root) };
  };
  const a = (await workspace.snapshot({ label: 'a' })).id;
  const states = [stateOf()];
  sh(root, 'rm f1; mkdir written; printf written | tee f0 > written/new');
  states.push(stateOf());
  sh(
    root,
    `${fill('b')}; rm -r d swap link written; echo 4 > d; mkdir -p swap/in; echo 5 > swap/in/y; echo 6 > ro/r; chmod 600 f2; git add -A`,
  );
  const b = (await workspace.snapshot({ label: 'b' })).id;
  states.push(stateOf());
  let notes = 0;

  return {
    a,
    b,
    /** Work of the user's that no checkpoint holds yet. */
    work: () => writeFileSync(join(root, 'mine'), `note ${++notes}`),
    /** Does what the next command would, and returns whether it found a journal. */
    async check() {
      const interrupted = needsRecovery(storeFolder(root));
      const next = await openWorkspace(root);
      const state = stateOf();
      assert(
        states.some((whole) => isDeepStrictEqual(whole, state)),
        `Left halfway: ${JSON.stringify(state.tree)}`,
      );
      assert.deepEqual(
        readdirSync(join(root, '.git')).filter((name) => /lock|gatehouse/.test(name)),
        [],
      );
      await next.snapshot();
      for (const { id } of await next.list()) {
        if (String(await next.read(id, 'mine')) === `note ${notes}`) return interrupted;
      }
      assert.fail("The user's work is neither in the tree nor in a checkpoint.");
    },
  };
}

/** Gives a function that starts the victim, and ends once it has been killed: at a step, or after some time. */
export function victimIn(folder) {
  const outfile = join(folder, 'victim.cjs');
  const entryPoints = ['test/support/checkpoint-victim.ts'];
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    logLevel: 'error',
  });
  return async (args, moment: { step: number } | { ms: number }) => {
    const step = 'step' in moment ? [String(moment.step)] : [];
    const child = spawn(process.execPath, [outfile, ...args, ...step], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    if ('ms' in moment) child.stdout.once('data', () => setTimeout(() => child.kill('SIGKILL'), moment.ms));
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGKILL']);
  };
}
