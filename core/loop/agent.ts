import type { Cog } from '../cogs/types';
import { watchSiblings } from '../git/siblings';
import { watchGitSetup } from '../guards/git-setup';
import type { Run } from './running';

/**
 * Watches, while an agent works, what no checkpoint covers: git's hooks and config, which are put back, and the
 * rest of the repository, where changes are named and left alone.
 */
export async function supervise<Result>(run: Run, cogs: Cog[], work: () => Promise<Result>) {
  const gitTampering: string[] = [];
  if (!cogs.some(({ editsTree }) => editsTree)) return { result: await work(), gitTampering };
  const { root } = run.inputs;
  const [putGitSetupBack, changedSiblings] = await Promise.all([watchGitSetup(root), watchSiblings(root)]);
  try {
    return { result: await work(), gitTampering };
  } finally {
    gitTampering.push(...(await putGitSetupBack()));
    if (gitTampering.length > 0) {
      await run.notice('warning', `Changed while an agent worked, and put back: ${gitTampering.join(', ')}.`);
    }
    const siblings = await changedSiblings();
    if (siblings.length > 0) {
      await run.notice(
        'warning',
        `Changed outside the project while an agent worked, and not restored: ${siblings.join(', ')}.`,
      );
    }
  }
}
