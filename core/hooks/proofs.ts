// Decides which changes a tool call provably made. An undo takes back only those without asking.
import { join } from 'node:path';
import type { Target, ToolUse } from '../agents/agent';
import { withReplacements } from '../agents/replacements';
import { writesOf, type Writes } from '../agents/shell';
import { statIfThere } from '../disk';
import { algorithmOf, hashOf } from '../git/hash';
import { listPaths } from '../git/listings';
import { ancestorsOf } from '../git/names';
import { realPathOf } from '../places';
import type { FileChange, NewFile, Span, Workspace } from '../workspace/types';
import { START_SLACK_MS, covers, type Claim, type Evidence } from './claims';
import { gainOf, layoutSignsOf } from './typed';

const LAYOUT = /[\s;,'"()]/g;

/** A tool call that has reported back. */
export interface Finished {
  claim: Claim;
  writes: Partial<Writes>;
  /** For a command that brings back what the agent stashed: a checkpoint of the expected result. */
  popped?: string;
}

/** Changes within a span, during a turn that has this `start`. */
interface Case extends Evidence {
  start: string;
  span: Span;
  changes: FileChange[];
  finished?: Finished;
}

export function writesBy({ command, folder, targets }: ToolUse, claim: Claim): Partial<Writes> {
  return command === undefined ? { targets } : writesOf(command, claim.folder ?? folder);
}

function matcherFor(target: string): (file: string) => boolean {
  const real = realPathOf(target);
  if (!target.includes('*')) return (file) => file === real || file === target;
  const pattern = new RegExp(`^${real.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '[^/\\\\]*')}$`);
  return (file) => pattern.test(file);
}

const withoutLayout = (bytes: Buffer) => bytes.toString('latin1').replace(LAYOUT, '');

/** The files that differ from git's index, without those in conflict. Undefined where git cannot tell. */
async function unstagedIn(top: string): Promise<Set<string> | undefined> {
  const list = (...which: string[]) => listPaths(['ls-files', '-z', ...which], { cwd: top });
  const lists = Promise.all([list('--modified', '--others', '--exclude-standard'), list('--unmerged')]);
  const [changed, unmerged = []] = await lists.catch(() => []);
  const conflicts = new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  return changed && new Set(changed.filter((path) => !conflicts.has(path)));
}

/**
 * Compares a change with an edit tool's replacements. Gives `true` if they explain all of it, the file with only them
 * applied if the rest is on other lines, `false` if it is on the same lines, and undefined if they do not apply.
 */
async function explainedBy(workspace: Workspace, { replacements }: Target, span: Span, change: FileChange) {
  const { path, before, after } = change;
  if (!replacements?.length || !before || !after) return undefined;
  // Reversing the replacements in the new file avoids fetching the old one from git.
  const now = await workspace.content(after);
  const reversed = replacements.map((each) => ({ ...each, old: each.text, text: each.old })).reverse();
  const old = withReplacements(now, reversed);
  if (old && hashOf(old, algorithmOf(before.hash)) === before.hash) return true;
  const bytes = withReplacements(await workspace.content(before), replacements);
  if (!bytes) return undefined;
  if (bytes.equals(now)) return true;
  const part = { path, content: { ...before, bytes } };
  const { id: from } = await workspace.derive(span.from, [part]);
  const { conflicts } = await workspace.merge({ from, to: span.to }, span.from, { lines: true });
  return conflicts.includes(path) ? withoutLayout(bytes) === withoutLayout(now) : part;
}

/** `parts` are files that someone else changed too, with only the agent's edits. `from` is the span's start with those. */
export async function provenAmong(workspace: Workspace, given: Case) {
  const { top, claims, saves, start, span, changes, finished } = given;
  const { targets = [], sweeps = '', formats, checksOut } = finished?.writes ?? {};
  const { asked = 0, began = asked } = finished?.claim ?? {};
  const named = targets.map((target) => ({ ...target, matches: matcherFor(target.path) }));
  const removed = new Set(changes.flatMap(({ before, after }) => (after ? [] : before?.hash)));
  const unstaged = checksOut && changes.length > 0 ? await unstagedIn(top) : undefined;
  // A call that has not reported back may have been refused.
  const hasRun = finished !== undefined || claims.some(({ ended, files }) => ended && !files);
  const writtenAt = (path: string) => statIfThere(join(top, path))?.ctimeMs ?? Infinity;

  /** A person may save the file while the call waits for permission, or while the rest of a command runs. */
  async function holdsNoSave(own: Target[], { path, before, after }: FileChange) {
    if (own.length === 0 && !sweeps) return false;
    const written = writtenAt(path);
    const whole = own.filter(({ isInPlace }) => !isInPlace || !before);
    if (whole.some(({ isAlone }) => isAlone || written < began + START_SLACK_MS)) return true;
    const isNamed = own.length > whole.length;
    if (!(isNamed || sweeps) || !before || !after || written >= asked + START_SLACK_MS) return false;
    if (own.some(({ text }) => text === undefined)) return true;
    const [old, now] = [await workspace.content(before), await workspace.content(after)];
    const given = [...own.map(({ text }) => text), sweeps, formats ? layoutSignsOf(path) : ''];
    const gain = gainOf(old.toString(), now.toString(), given.join(' '));
    // A script's own slashes do not show that it wrote a file which it does not name.
    return gain === 'words' || (gain === 'signs' && isNamed);
  }

  let touched: Promise<{ conflicts: string[] }> | undefined;
  async function isFormatted(change: FileChange): Promise<boolean> {
    const { path, before, after } = change;
    if (!before || !after) return false;
    // An unknown command, or one that the user's own hook starts, counts only if it touches the agent's lines.
    if (!formats) {
      const followsEdit = claims.some((claim) => claim.files && claim.ended && covers(claim, top, change));
      // Brackets and indents carry meaning, and a person may mend them while a long command runs.
      const isAtStart = !!finished?.claim.folder && writtenAt(path) < began + START_SLACK_MS;
      if (!followsEdit && !isAtStart) return false;
      const { conflicts } = await (touched ??= workspace.merge(span, start, { lines: true }));
      if (!conflicts.includes(path)) return false;
    }
    return withoutLayout(await workspace.content(before)) === withoutLayout(await workspace.content(after));
  }

  async function proofOf(change: FileChange): Promise<boolean | NewFile> {
    const { path, after, ignored } = change;
    const file = join(top, path);
    // To bring a file back, or to move it back, loses nobody's work.
    if (!after || removed.has(after.hash)) return hasRun;
    const own = named.filter(({ matches }) => matches(file));
    const explained = own[0] && (await explainedBy(workspace, own[0], span, change));
    if (explained !== undefined) return explained;
    if (saves.get(file) === 'too') return false;
    if (await holdsNoSave(own, change)) return true;
    // A nested checkout is listed only by its folder.
    const isStaged = () =>
      [path, ...ancestorsOf(path).map((folder) => `${folder}/`)].every((each) => !unstaged?.has(each));
    if (unstaged && !ignored && isStaged()) return true;
    if (finished?.popped && (await workspace.version(finished.popped, path))?.hash === after.hash)
      return true;
    return isFormatted(change);
  }

  if (formats)
    await workspace.fetch(changes.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const [proven, parts]: [FileChange[], NewFile[]] = [[], []];
  for (const change of changes) {
    const proof = await proofOf(change);
    if (proof === true) proven.push(change);
    else if (proof) parts.push(proof);
  }
  return {
    proven,
    parts,
    from: parts.length > 0 ? (await workspace.derive(span.from, parts)).id : span.from,
  };
}
