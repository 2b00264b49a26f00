import fs, { writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startTrial, victimIn } from '../../test/support/checkpoint-trial';
import { tempFolder } from '../../test/support/project';
import { sh, treeState } from '../../test/support/tree-state';
import { needsRecovery } from './writing/recover';
import { storeFolder } from './store/store';
import { openWorkspace } from './workspace';

async function trialProject() {
  const scratch = tempFolder();
  onTestFinished(() => void sh(scratch, 'chmod -R u+w .'));
  vi.stubEnv('GATEHOUSE_HOME', join(scratch, 'home'));
  const root = join(scratch, 'project');
  return { root, scratch, trial: await startTrial(root, 3) };
}

/** Makes calls of `node:fs` fail while `fails` says so. Returns what mends them. */
function breakCalls(names, code, fails) {
  const originals = names.map((name) => [name, fs[name]]);
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (fails(...args)) throw Object.assign(new Error(`${code}: ${name}`), { code });
      return original(...args);
    };
  }
  syncBuiltinESMExports();
  return () => {
    for (const [name, original] of originals) fs[name] = original;
    syncBuiltinESMExports();
  };
}

describe.skipIf(process.platform === 'win32')('an interrupted change (needs sh)', () => {
  test('after a kill at any step, the next command finds the tree whole and nothing lost', async () => {
    const { root, scratch, trial } = await trialProject();
    const kill = victimIn(scratch);
    let interrupted = 0;
    for (const step of fc.sample(fc.noBias(fc.nat(200)), { seed: 3, numRuns: 12 })) {
      trial.work();
      await kill([root, trial.a, trial.b], { step });
      if (await trial.check()) interrupted++;
    }
    expect(interrupted).toBeGreaterThan(0);
  });

  test('a rollback leaves alone a file that was edited after the kill', async () => {
    const { root, trial } = await trialProject();
    const before = treeState(root);
    // From the rename of f3 on, nothing works: as good as a kill, in the middle of the renames.
    let dead = false;
    const mend = breakCalls(
      ['renameSync', 'unlinkSync'],
      'EIO',
      (_, to) => (dead ||= to === join(root, 'f3')),
    );
    await expect((await openWorkspace(root)).restore(trial.a).finally(mend)).rejects.toThrow('EIO');
    expect(needsRecovery(storeFolder(root))).toBe(true);
    writeFileSync(join(root, 'f0'), 'edited since');
    const edited = treeState(root).f0;
    sh(root, 'rm .gatehouse-*');
    await openWorkspace(root);
    expect(treeState(root)).toEqual({ ...before, f0: edited });
  });

  test('a disk that fills at any write fails the restore and changes nothing', async () => {
    const { root, trial } = await trialProject();
    const workspace = await openWorkspace(root);
    for (let room = 0; ; room++) {
      trial.work();
      const before = treeState(root);
      let left = room;
      const mend = breakCalls(['writeFileSync'], 'ENOSPC', (_, data) => data.length > 0 && left-- <= 0);
      const failure = await workspace
        .restore(trial.a)
        .then(() => undefined, String)
        .finally(mend);
      if (!failure) return expect(room).toBeGreaterThan(10);
      expect(failure).toContain('The disk is full');
      expect(treeState(root)).toEqual(before);
      expect(await trial.check()).toBe(false);
    }
  });

  test('a file that cannot be replaced undoes those that already were', async () => {
    const { root, trial } = await trialProject();
    trial.work();
    const before = treeState(root);
    const mend = breakCalls(['renameSync'], 'EPERM', (_, to) => to === join(root, 'swap'));
    await expect((await openWorkspace(root)).restore(trial.a).finally(mend)).rejects.toThrow('EPERM');
    expect(treeState(root)).toEqual(before);
    expect(await trial.check()).toBe(false);
  });
});
