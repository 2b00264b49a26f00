// Watches, while code that is not ours runs, what no checkpoint covers.
import type { Cog } from '../cogs/types';
import { watchSiblings } from '../git/siblings';
import { watchGitSetup } from '../guards/git-setup';
import type { Run } from './running';

export interface Supervised<Result> {
  result: Result;
  /** Those of git's hooks and config files that were changed, and have been put back. */
  gitTampering: string[];
}

export async function keepingGitSetup<Result>(
  run: Run,
  during: string,
  work: () => Promise<Result>,
): Promise<Supervised<Result>> {
  const putBack = await watchGitSetup(run.inputs.root);
  const gitTampering: string[] = [];
  try {
    return { result: await work(), gitTampering };
  } finally {
    gitTampering.push(...(await putBack()));
    if (gitTampering.length > 0)
      await run.notice('warning', `Changed while ${during}, and put back: ${gitTampering.join(', ')}.`);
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
