import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { AWKWARD } from '../../test/support/awkward-workspaces';
import { tempFolder } from '../../test/support/project';
import { refState, sh, stagingState, treeState } from '../../test/support/tree-state';
import { openWorkspace } from './workspace';

async function roundTrip(
  { git = true, prepare = '', root: subfolder = '.', before = '', attempt },
  home,
  warm,
) {
  const top = join(tempFolder({ 'top/a.txt': 'a\n', 'top/b.txt': 'b\n', 'top/src/c.txt': 'c\n' }), 'top');
  vi.stubEnv('GATEHOUSE_HOME', home);
  if (git) sh(top, 'git init -q -b main; git add -A; git commit -qm start');
  sh(top, prepare);
  const root = join(top, subfolder);
  if (`${before} ${attempt}`.includes('chmod')) onTestFinished(() => void sh(top, 'chmod -R u+rwX ..'));
  if (warm) await (await openWorkspace(root)).snapshot();
  sh(root, before);
  // Files that have only just changed are always copied. These must be old enough for git's blobs to be trusted.
  await sleep(40);
  const stateOf = () => ({
    tree: treeState(root),
    staging: stagingState(root),
    merging: existsSync(join(root, '.git/MERGE_HEAD')),
  });
  const original = stateOf();
  const { id } = await (await openWorkspace(root)).snapshot();
  sh(root, attempt);
  const [attempted, refs] = [stateOf(), refState(root)];
  expect(attempted).not.toEqual(original);

  const workspace = await openWorkspace(root);
  const { undo } = await workspace.restore(id, { force: true });
  expect(stateOf()).toEqual(original);
  expect(refState(root)).toBe(refs);
  // Every staged blob is in the repository, so that the user can commit.
  if (git && !prepare)
    sh(root, 'git diff --cached --no-ext-diff 4b825dc642cb6eb9a060e54bf8d69288fbee4904 >/dev/null');
  expect(await workspace.changesSince(id)).toEqual([]);

  await workspace.restore(undo, { force: true });
  if (attempt.includes('junk > .git/index')) expect(treeState(root)).toEqual(attempted.tree);
  else expect(stateOf()).toEqual(attempted);
  expect(refState(root)).toBe(refs);
}

describe.skipIf(process.platform === 'win32')('a restore, and then its undo, are exact (needs sh)', () => {
  for (const [name, workspace] of Object.entries(AWKWARD)) {
    const run = test.skipIf('linux' in workspace && process.platform !== 'linux');
    run(`${name}, as a first checkpoint`, () => roundTrip(workspace, tempFolder(), false));
    if ('before' in workspace) run(`${name}, as a later one`, () => roundTrip(workspace, tempFolder(), true));
  }

  const elsewhere = existsSync('/dev/shm') && statSync('/dev/shm').dev !== statSync('.').dev;
  test.skipIf(!elsewhere).each(['an agent that amends and prunes', 'staged content that gc drops'])(
    '%s, with the store on another device (needs /dev/shm)',
    async (name) => {
      const home = mkdtempSync('/dev/shm/gatehouse-');
      onTestFinished(() => rmSync(home, { recursive: true }));
      await roundTrip(AWKWARD[name], home, false);
      expect(
        readdirSync(home, { recursive: true }).filter((path) => /own-\w+\.pack$/.test(path)),
      ).toHaveLength(1);
    },
  );
});
