// The commits that turns made, as far as they can still be pushed.
import { asText } from '../change/change';
import { committedIn, supersededAmong } from '../gating/git-commits';
import { GitObjects, type Difference } from '../gating/git-objects';
import { secretSpans } from '../secrets/scan';
import { isSecretFile } from '../secrets/secret-file';
import type { FileVersion, Workspace } from '../workspace/types';
import type { Turn, TurnOf } from './conversation';

const REFS = ['HEAD', '--branches', '--tags', '--remotes'];

/**
 * Those that HEAD, a branch or a tag still leads to, oldest first. An amend or a rebase keeps a commit's author and
 * its date, by which its successor is known.
 */
export async function liveCommits({ root }: Workspace, { commits = [], began }: Turn): Promise<string[]> {
  if (commits.length === 0) return [];
  const stamped = (...range: (string | string[])[]) => new GitObjects(root).log(['%H', '%at %ae'], ...range);
  const lost = new Set((await stamped('--ignore-missing', commits, '--not', ...REFS)).flat());
  const live = commits.filter((commit) => !lost.has(commit));
  if (live.length === commits.length) return live;
  const recent = await stamped('--reverse', `--since=${began.replace(/\.\d+/, '')}`, ...REFS);
  const successors = recent.flatMap(([hash = '', stamp = '']) => (lost.has(stamp) ? hash : []));
  return [...new Set([...live, ...successors])];
}

/** The turns whose history has been rewritten. */
export async function withLostCommits(workspace: Workspace, turns: TurnOf[]): Promise<TurnOf[]> {
  const live = await Promise.all(turns.map(({ turn }) => liveCommits(workspace, turn)));
  return turns.filter(({ turn }, at) => turn.commits?.some((commit) => !live[at]?.includes(commit)));
}

/** The files of these commits that held an uncommitted secret before the turn, which its change therefore does not show. */
async function withEarlierSecret(workspace: Workspace, objects: GitObjects, files: Difference[], turn: Turn) {
  const earlier = new Map<string, FileVersion>();
  for (const { path, before, after } of files) {
    const version = after && (await workspace.version(turn.start, path));
    if (version && version.hash !== before?.hash) earlier.set(path, version);
  }
  await workspace.fetch([...earlier.values()]);
  const paths = new Set<string>();
  for (const [path, version] of earlier) {
    const text = asText(await workspace.content(version));
    const secrets = isSecretFile(path)
      ? text.split('\n').map((line) => line.trim())
      : (await secretSpans(text)).map(({ start, end }) => text.slice(start, end));
    if (secrets.length === 0) continue;
    // A rebase commits anew what the history held already.
    const { commit } = await workspace.head(turn.start);
    const blob = commit && (await objects.answer('cat-file', 'blob', `${commit}:${path}`));
    const old = (blob ?? '').replaceAll('\r\n', '\n');
    if (secrets.some((secret) => !old.includes(secret))) paths.add(path);
  }
  return paths;
}

/** What the turn's commits hold, and its change does not show. Of a turn that was taken back, all that they hold. */
export async function supersededAt(workspace: Workspace, checkpoint: string, turn: Turn) {
  const commits = (await liveCommits(workspace, turn)).reverse();
  if (commits.length === 0) return undefined;
  const objects = new GitObjects(workspace.root);
  const committed = await committedIn(objects, '--ignore-missing', '--no-walk=unsorted', commits);
  const paths = turn.inHistory ? [] : [...new Set(committed.files.map(({ path }) => path))];
  const ignored = await workspace.ignored(checkpoint, paths);
  const finals = new Map<string, string | undefined>();
  const suspects = await withEarlierSecret(workspace, objects, turn.inHistory ? [] : committed.files, turn);
  for (const path of paths.filter((each) => !ignored.has(each) && !suspects.has(each)))
    finals.set(path, (await workspace.version(checkpoint, path))?.hash);
  return supersededAmong(objects, committed, finals);
}
