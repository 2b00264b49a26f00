// Which of the changes that may be the agent's an undo takes back unasked. A file's time alone never shows who wrote it.
import { join } from 'node:path';
import type { ToolUse } from '../agents/agent';
import { writesOf, type Writes } from '../agents/shell';
import { statIfThere } from '../disk';
import { realPathOf } from '../places';
import type { FileChange, Workspace } from '../workspace/types';
import { START_SLACK_MS, covers, type Claim, type Evidence } from './claims';

const LAYOUT = /[\s;,'"()]/g;

/** A tool call that has reported back. */
export interface Finished {
  claim: Claim;
  tool: ToolUse;
}

function writesBy({ claim, tool: { command, folder, targets = [] } }: Finished): Partial<Writes> {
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

/** Undefined where git cannot tell. */
async function uncommittedIn(top: string): Promise<Set<string> | undefined> {
  const { GitObjects } = await import('../gating/git-objects');
  const { uncommittedSince } = await import('../gating/uncommitted');
  const objects = new GitObjects(top);
  const head = await objects.answer('rev-parse', 'HEAD');
  const differences = head ? await uncommittedSince(objects, head).catch(() => undefined) : undefined;
  return differences && new Set(differences.map(({ path }) => path));
}

export async function provenAmong(
  workspace: Workspace,
  changes: FileChange[],
  { top, claims, saves }: Evidence,
  finished?: Finished,
): Promise<FileChange[]> {
  if (changes.length === 0) return [];
  const { targets = [], formats, checksOut } = finished ? writesBy(finished) : {};
  const { asked = 0, began = asked } = finished?.claim ?? {};
  const named = targets.map(({ path, isAlone }) => ({ matches: matcherFor(path), isAlone }));
  const removed = new Set(changes.flatMap(({ before, after }) => (after ? [] : before?.hash)));
  const uncommitted = checksOut ? await uncommittedIn(top) : undefined;

  async function isProven(change: FileChange): Promise<boolean> {
    const { path, after, ignored } = change;
    const file = join(top, path);
    // To bring a file back, or to move it back, loses nobody's work.
    if (!after || removed.has(after.hash)) return true;
    if (saves.get(file) === 'too') return false;
    // While the rest of a command runs, as the tests do, the person may edit the file that it began with.
    const isUntouched = () => (statIfThere(file)?.ctimeMs ?? Infinity) < began + START_SLACK_MS;
    if (named.some(({ matches, isAlone }) => matches(file) && (isAlone || isUntouched()))) return true;
    if (!ignored && uncommitted?.has(path) === false) return true;
    const followsEdit = claims.some((claim) => claim.files && claim.ended && covers(claim, top, change));
    return (formats === true || followsEdit) && differsInLayoutOnly(workspace, change);
  }

  if (formats)
    await workspace.fetch(changes.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const proven = [];
  for (const change of changes) if (await isProven(change)) proven.push(change);
  return proven;
}
