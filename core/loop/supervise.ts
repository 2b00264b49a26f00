// Watches, while code that is not ours runs, what no checkpoint covers.
import type { Cog } from '../cogs/types';
import { watchSiblings } from '../git/siblings';
import { displacedFolder, noteGitSetup, restoreGitSetup } from '../guards/git-setup';
import type { Run } from './run';

export interface Supervised<Result> {
  result: Result;
  /** Those of git's hooks and config files that were changed, and have been put back. */
  gitTampering: string[];
}

/** Undoes what has been done to git's hooks and config since they were noted, by this process or a killed one. */
export async function putGitSetupBack(run: Run, when: string): Promise<string[]> {
  const { root } = run.inputs;
  const noted = run.recall('gitSetup');
  if (!noted) return [];
  const changed = restoreGitSetup(root, noted);
  await run.remember('gitSetup', undefined);
  if (changed.length > 0) {
    const kept = `What they held is under ${displacedFolder(root)}.`;
    await run.notice('warning', `Changed ${when}, and put back: ${changed.join(', ')}. ${kept}`);
  }
  return changed;
}

export async function keepingGitSetup<Result>(
  run: Run,
  during: string,
  work: () => Promise<Result>,
): Promise<Supervised<Result>> {
  const noted = await noteGitSetup(run.inputs.root);
  if (noted) await run.remember('gitSetup', noted);
  const gitTampering: string[] = [];
  try {
    return { result: await work(), gitTampering };
  } finally {
    gitTampering.push(...(await putGitSetupBack(run, `while ${during}`)));
  }
}

/** If any of these Cogs is an agent, also names what changes in the rest of the repository. That is left alone. */
export async function supervise<Result>(
  run: Run,
  cogs: Cog[],
  work: () => Promise<Result>,
): Promise<Supervised<Result>> {
  if (!cogs.some(({ editsTree }) => editsTree)) return { result: await work(), gitTampering: [] };
  const changedSiblings = await watchSiblings(run.inputs.root);
  try {
    return await keepingGitSetup(run, 'an agent worked', work);
  } finally {
    const siblings = await changedSiblings();
    if (siblings.length > 0) {
      await run.notice(
        'warning',
        `Changed outside the project while an agent worked, and not restored: ${siblings.join(', ')}.`,
      );
    }
  }
}
