// Commits that a turn made on branches that it then left. The turn is judged as if those branches were merged.
import { checkpointsBetween } from '../gating/git-checkpoints';
import { GitObjects } from '../gating/git-objects';
import type { Span, Workspace } from '../workspace/types';
import type { Aside, Turn } from './conversation';
import { madeSince, provenanceFor } from './provenance';
import { pathsIn } from './spans';

/**
 * `stood` is the commit that the turn began on. `hasGone` says that one of its worktrees was removed along with its
 * reflog, so the branches' reflogs are read instead.
 */
export async function findAsides(workspace: Workspace, turn: Turn, stood: string, hasGone: boolean) {
  const objects = new GitObjects(workspace.root);
  const format = '--format=%(objectname) %(refname:lstrip=2) %(worktreepath)';
  // Git refuses this on a branch that has no commit yet.
  const printed = await objects
    .git(['for-each-ref', '--no-merged=HEAD', format, 'refs/heads'])
    .catch(() => '');
  const rows = printed
    .toString()
    .split('\n')
    .map((row) => row.split(' '));
  const left = rows.filter(([, branch, worktree]) => branch && !worktree);
  const found: (Aside & { commits: string[] })[] = [];
  if (left.length === 0) return found;
  const made = await madeSince(objects, turn.began, hasGone ? '--branches' : 'HEAD');
  const before = Math.floor(Date.parse(turn.began) / 1000) - 1;
  for (const [tip = '', branch = ''] of left) {
    if (!turn.commits?.includes(tip) && (!made.has(tip) || tip === stood)) continue;
    const provenance = await provenanceFor(workspace, objects, turn, 'HEAD');
    const { commits, tips } = await provenance.upTo(tip);
    // A rebase makes new commits of what the branch held before the turn.
    const old = await objects.answer('rev-parse', '--quiet', '--verify', `${branch}@{${before}}`);
    const bases = [...new Set([...(old ? (await provenance.upTo(old)).tips : []), ...tips])];
    if (tips.length > 0 && commits.length > 0) found.push({ branch, bases, tip, commits });
  }
  // A branch that another one contains is judged with that one.
  return found.filter(({ tip }) => !found.some((other) => other.tip !== tip && other.commits.includes(tip)));
}

/** The turn's branches with their present tips, and where each forks from HEAD. One deleted unmerged is left out. */
export async function standingAsides({ root }: Workspace, { asides = [], inHistory }: Turn) {
  const objects = new GitObjects(root);
  const standing = [];
  for (const aside of inHistory ? [] : asides) {
    const now = await objects.answer('rev-parse', '--quiet', '--verify', `refs/heads/${aside.branch}`);
    const tip = now ?? aside.tip;
    const fork = await objects.answer('merge-base', 'HEAD', tip);
    if (fork && (now || fork === tip)) standing.push({ ...aside, tip, fork, hasMoved: tip !== aside.tip });
  }
  return standing;
}

/** What the Gates see of a turn's span: with its branches, and without the conflicts of a merge that it gave up. */
export async function asJudged(workspace: Workspace, turn: Turn, span: Span): Promise<Span> {
  const objects = new GitObjects(workspace.root);
  let { from, to } = span;
  if (turn.aborted && (await workspace.has(turn.aborted.from)))
    from = (await workspace.compose(from, turn.aborted)).id;
  const between = (commits: Span) => checkpointsBetween(objects, workspace, span.to, commits);
  for (const { bases, tip } of await standingAsides(workspace, turn)) {
    const conflicts = new Set<string>();
    const withCommit = async (onto: string, commit: string) => {
      const fork = (await objects.answer('merge-base', 'HEAD', commit)) ?? commit;
      const merged = await workspace.merge(await between({ from: fork, to: commit }), onto, { lines: true });
      for (const path of merged.conflicts) conflicts.add(path);
      return merged.id;
    };
    const merged = { from, to: await withCommit(to, tip) };
    for (const base of bases) merged.from = await withCommit(merged.from, base);
    // For a file in conflict, the turn's change in the working tree is judged, or else its change on the branch.
    const onBranch = await between({ from: bases.at(-1) ?? tip, to: tip });
    const own = await pathsIn(workspace, span);
    const resolved = async (side: keyof Span, inFiles: string) => {
      const { id } = await workspace.compose(merged[side], { from: onBranch[side], paths: [...conflicts] });
      const paths = [...conflicts].filter((path) => own.has(path));
      return (await workspace.compose(id, { from: inFiles, paths })).id;
    };
    [from, to] = [await resolved('from', from), await resolved('to', to)];
  }
  return { from, to };
}
