// Which of the changes that may be the agent's an undo takes back unasked. A file's time alone never shows who wrote it.
import { join } from 'node:path';
import type { ToolUse } from '../agents/agent';
import { writesOf, type Writes } from '../agents/shell';
import { statIfThere } from '../disk';
import { runGit } from '../git/command';
import { ancestorsOf, splitPaths } from '../git/names';
import { realPathOf } from '../places';
import type { FileChange, Workspace } from '../workspace/types';
import { START_SLACK_MS, covers, type Claim, type Evidence } from './claims';

const LAYOUT = /[\s;,'"()]/g;

/** A tool call that has reported back. */
export interface Finished {
  claim: Claim;
  writes: Partial<Writes>;
  /** For a command that brings back what the agent stashed: a checkpoint of what that gives. */
  popped?: string;
}

export function writesBy({ command, folder, targets = [] }: ToolUse, claim: Claim): Partial<Writes> {
  if (command !== undefined) return writesOf(command, claim.folder ?? folder);
  return { targets: targets.map((path) => ({ path, isAlone: true })) };
}

function matcherFor(target: string): (file: string) => boolean {
  const real = realPathOf(target);
  if (!target.includes('*')) return (file) => file === real || file === target;
  const pattern = new RegExp(`^${real.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '[^/\\\\]*')}$`);
  return (file) => pattern.test(file);
}

async function differsInLayoutOnly(workspace: Workspace, { before, after }: FileChange): Promise<boolean> {
  if (!before || !after) return false;
  const [old, now] = [await workspace.content(before), await workspace.content(after)];
  return old.toString('latin1').replace(LAYOUT, '') === now.toString('latin1').replace(LAYOUT, '');
}

/** The files that are neither as git has staged them nor in conflict. Undefined where git cannot tell. */
async function unstagedIn(top: string): Promise<Set<string> | undefined> {
  const list = (...which: string[]) => runGit(['ls-files', '-z', ...which], { cwd: top }).then(splitPaths);
  const lists = Promise.all([list('--modified', '--others', '--exclude-standard'), list('--unmerged')]);
  const [changed, unmerged = []] = await lists.catch(() => []);
  const conflicts = new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  return changed && new Set(changed.filter((path) => !conflicts.has(path)));
}

export async function provenAmong(
  workspace: Workspace,
  changes: FileChange[],
  { top, claims, saves }: Evidence,
  finished?: Finished,
): Promise<FileChange[]> {
  if (changes.length === 0) return [];
  const { targets = [], formats, checksOut } = finished?.writes ?? {};
  const { asked = 0, began = asked } = finished?.claim ?? {};
  const named = targets.map(({ path, isAlone }) => ({ matches: matcherFor(path), isAlone }));
  const removed = new Set(changes.flatMap(({ before, after }) => (after ? [] : before?.hash)));
  const unstaged = checksOut ? await unstagedIn(top) : undefined;

  async function isProven(change: FileChange): Promise<boolean> {
    const { path, after, ignored } = change;
    const file = join(top, path);
    // To bring a file back, or to move it back, loses nobody's work.
    if (!after || removed.has(after.hash)) return true;
    if (saves.get(file) === 'too') return false;
    // While the rest of a command runs, as the tests do, the person may edit the file that it began with.
    const isUntouched = () => (statIfThere(file)?.ctimeMs ?? Infinity) < began + START_SLACK_MS;
    if (named.some(({ matches, isAlone }) => matches(file) && (isAlone || isUntouched()))) return true;
    // A nested checkout is listed only by its folder.
    const isStaged = () =>
      [path, ...ancestorsOf(path).map((folder) => `${folder}/`)].every((each) => !unstaged?.has(each));
    if (unstaged && !ignored && isStaged()) return true;
    if (finished?.popped && (await workspace.version(finished.popped, path))?.hash === after.hash)
      return true;
    const followsEdit = claims.some((claim) => claim.files && claim.ended && covers(claim, top, change));
    return (formats === true || followsEdit) && differsInLayoutOnly(workspace, change);
  }

  if (formats)
    await workspace.fetch(changes.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const proven = [];
  for (const change of changes) if (await isProven(change)) proven.push(change);
  return proven;
}
