import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { RUNS, perform, round } from '../../test/support/random-edits';
import { treeState } from '../../test/support/tree-state';
import { openWorkspace } from './workspace';

const rounds = fc.array(round, { minLength: 2, maxLength: 4 });

/** Checkpoints after each round of edits, then restores each, and undoes the restore. */
async function holdsFor(root, workspace, edits, between) {
  const saved = [];
  for (const some of edits) {
    for (const each of some) perform(root, each);
    await between();
    saved.push({ id: (await workspace.snapshot()).id, state: treeState(root) });
  }
  for (const { id, state } of saved) {
    perform(root, edits[0][0]);
    const present = treeState(root);
    const { undo } = await workspace.restore(id);
    expect(treeState(root)).toEqual(state);
    if (undo) await workspace.undo(undo);
    expect(treeState(root)).toEqual(present);
  }
}

test.skipIf(process.platform === 'win32')(
  'random trees and edits come back, and so do their undos (needs symlinks)',
  async () => {
    const property = fc.asyncProperty(rounds, fc.boolean(), async (edits, git) => {
      const { root, git: run } = project({ a0: 'start' }, { git });
      // Long enough for signatures to be trusted; without the wait, everything is read again.
      const between = async () => git && (await sleep(30), run('add', '-A'));
      await holdsFor(root, await openWorkspace(root), edits, between);
    });
    await fc.assert(property, { seed: 20, numRuns: RUNS });
  },
);

test.skipIf(process.platform === 'win32')(
  'the same in a tree so large that git scans it (needs symlinks)',
  async () => {
    const ballast = Array.from({ length: 1600 }, (_, at) => [`sub/ballast/${at % 20}/${at}`, `${at}`]);
    const files = ['a/a', 'a/a0/é', 'a.b', 'a0/-', 'é', '-/a/a'].map((name) => [`sub/work/${name}`, '1']);
    const { root: top } = project(Object.fromEntries([...ballast, ...files]));
    // Git is trusted to notice a change only in files that are older than two seconds.
    await sleep(2200);
    const workspace = await openWorkspace(join(top, 'sub'));
    const { id } = await workspace.snapshot();
    const work = join(top, 'sub/work');
    const start = treeState(top);
    for (const edits of fc.sample(rounds, { seed: 21, numRuns: Math.ceil(RUNS / 5) }))
      await holdsFor(work, workspace, edits, () => sleep(30));
    perform(top, { kind: 'sneak', path: 'sub/ballast/7/7', text: '8' } as any);
    chmodSync(join(top, 'sub/ballast/8/8'), 0o600);
    await workspace.restore(id);
    expect(treeState(top)).toEqual(start);
  },
);
