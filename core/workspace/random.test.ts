import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { treeState } from '../../test/support/tree-state';
import { openWorkspace } from './workspace';

// Few names, so that files, folders and links keep taking each other's places. They sort around the slash.
const path = fc
  .array(fc.constantFrom('a', 'a.b', 'a0', 'é', '-'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'sneak', 'remove', 'folder', 'link', 'mode', 'move'),
  path,
  other: path,
  text: fc.constantFrom('1', '2', '3\r\n', ''),
  mode: fc.constantFrom(0o700, 0o755, 0o775),
});
const rounds = fc.array(fc.array(edit, { minLength: 1, maxLength: 10 }), { minLength: 2, maxLength: 4 });

function perform(root, { kind, path: name, other, text, mode }) {
  const file = join(root, name);
  const actions = {
    write: () => writeFileSync(file, text),
    sneak() {
      const { atime, mtime } = statSync(file);
      writeFileSync(file, text);
      utimesSync(file, atime, mtime);
    },
    remove: () => rmSync(file, { recursive: true }),
    folder: () => mkdirSync(file),
    link: () => symlinkSync(other, file),
    mode: () => chmodSync(file, mode),
    move: () => renameSync(join(root, other), file),
  };
  try {
    mkdirSync(dirname(file), { recursive: true });
    actions[kind]();
  } catch {
    // Many random edits are impossible, such as a file under a file.
  }
}

/** Checkpoints after each round of edits, then restores each, and undoes the restore. */
async function holdsFor(root, workspace, edits, between) {
  const saved = [];
  for (const round of edits) {
    for (const each of round) perform(root, each);
    await between();
    saved.push({ id: (await workspace.snapshot()).id, state: treeState(root) });
  }
  for (const { id, state } of saved) {
    perform(root, edits[0][0]);
    const present = treeState(root);
    const { undo } = await workspace.restore(id);
    expect(treeState(root)).toEqual(state);
    await workspace.restore(undo);
    expect(treeState(root)).toEqual(present);
  }
}

const RUNS = Number(process.env.GATEHOUSE_PROPERTY_RUNS ?? 25);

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
