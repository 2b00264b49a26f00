// Decides which changes a tool call provably made. An undo takes back only those without asking.
// A person may save a file at any moment, so what it held before is changed only as the call's own text tells.
import { join, relative } from 'node:path';
import type { Target, ToolUse } from '../agents/agent';
import { withReplacements } from '../agents/replacements';
import { rewritten } from '../agents/rewriting';
import { writesOf, type Writes } from '../agents/writes';
import { ifReachable, readIfThere, statIfThere } from '../disk';
import { algorithmOf, hashOf } from '../git/hash';
import { listPaths } from '../git/listings';
import { ancestorsOf } from '../git/names';
import { isInside, realPathOf, wayFrom } from '../places';
import type { FileChange, FileVersion, NewFile, Span, Workspace } from '../workspace/types';
import { START_SLACK_MS, covers, type Claim, type Evidence } from './claims';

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
  /** The files that already have changes of unknown author. */
  contested?: string[];
  span: Span;
  changes: FileChange[];
  finished?: Finished;
}

export function writesBy({ command, folder, targets }: ToolUse, claim: Claim): Partial<Writes> {
  return command === undefined ? { targets } : writesOf(command, claim.folder ?? folder);
}

/** A copy or a move also writes what lies within its target. */
function matcherFor({ path, source }: Target): (file: string) => boolean {
  if (path === undefined) return () => true;
  const real = realPathOf(path);
  if (!path.includes('*')) return (file) => file === path || (source ? isInside(real, file) : file === real);
  const pattern = new RegExp(`^${real.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '[^/\\\\]*')}$`);
  return (file) => pattern.test(file);
}

/** The files that differ from git's index, without those in conflict. Undefined where git cannot tell. */
async function unstagedIn(top: string): Promise<Set<string> | undefined> {
  const list = (...which: string[]) => listPaths(['ls-files', '-z', ...which], { cwd: top });
  const lists = Promise.all([list('--modified', '--others', '--exclude-standard'), list('--unmerged')]);
  const [changed, unmerged = []] = await lists.catch(() => []);
  const conflicts = new Set(unmerged.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  return changed && new Set(changed.filter((path) => !conflicts.has(path)));
}

/** Reversing an edit in the new file avoids fetching the old one from git. */
function isReversible(now: Buffer, [only, other]: Target[], { hash }: FileVersion): boolean {
  const reversed = only?.replacements?.map((each) => ({ ...each, old: each.text, text: each.old })).reverse();
  const old = reversed && !other && withReplacements(now, reversed);
  return !!old && hashOf(old, algorithmOf(hash)) === hash;
}

/** `parts` are files that someone else changed too, with only the agent's edits. `from` is the span's start with those. */
export async function provenAmong(workspace: Workspace, given: Case) {
  const { top, claims, saves, start, contested, span, changes, finished } = given;
  const { targets = [], formats, moves, checksOut } = finished?.writes ?? {};
  const { asked = 0, began = asked } = finished?.claim ?? {};
  const named = targets.map((target) => ({ ...target, matches: matcherFor(target) }));
  const removed = new Set(changes.flatMap(({ before, after }) => (after ? [] : before?.hash)));
  const unstaged = checksOut && changes.length > 0 ? await unstagedIn(top) : undefined;
  const isCommand = !!finished?.claim.folder;
  const isPlain = targets.some(({ isAlone, rewrite }) => isAlone && rewrite);
  // A call that has not reported back may have been refused.
  const hasRun = finished !== undefined || claims.some(({ ended, files }) => ended && !files);
  const writtenAt = (path: string) => statIfThere(join(top, path))?.ctimeMs ?? Infinity;
  const isAtStart = (path: string) => writtenAt(path) < began + START_SLACK_MS;

  /** A new file, or one that is written whole, holds no earlier save. An editor takes a later one only once it has read it. */
  function holdsNoSave(own: Target[], { path, before }: FileChange): boolean {
    // A moved file brings its saves along.
    if (removed.size > 0 && own.some(({ source }) => source)) return false;
    const whole = own
      .filter((one) => (one.source ? !before && one.path === join(top, path) : one.path))
      .filter(({ isInPlace, rewrite }) => (before ? !(isInPlace || rewrite) : !(isInPlace && rewrite)));
    return whole.some(({ isAlone, isFirst }) => isAlone || ((isFirst || !before) && isAtStart(path)));
  }

  /** Whether git has written it: from its index, or from the agent's stash. */
  async function isCheckedOut({ path, after, ignored }: FileChange): Promise<boolean> {
    // A nested checkout is listed only by its folder.
    const places = [path, ...ancestorsOf(path).map((folder) => `${folder}/`)];
    if (unstaged && !ignored && places.every((each) => !unstaged.has(each))) return true;
    return !!finished?.popped && (await workspace.version(finished.popped, path))?.hash === after?.hash;
  }

  /** A formatter may be among the call's steps, in a command that we do not know, or in the user's own hook. */
  function mayBeFormatted(change: FileChange): boolean {
    if (saves.get(join(top, change.path)) === 'too') return false;
    const followsEdit = claims.some((claim) => claim.files && claim.ended && covers(claim, top, change));
    return !!formats || followsEdit || (isCommand && !isPlain && isAtStart(change.path));
  }

  const contentOf = async (version?: FileVersion) => (version ? workspace.content(version) : Buffer.alloc(0));

  /** What these of the call's steps leave in a file. A source that no checkpoint holds and no step writes is read. */
  async function resultIn(file: string, steps = named): Promise<Buffer | undefined> {
    const version = await workspace.version(span.from, wayFrom(top, file));
    if (!version && steps !== named && !named.some(({ matches }) => matches(file)))
      return ifReachable(() => (statIfThere(file)?.isFile() ? readIfThere(file) : undefined));
    let bytes = version && (await workspace.content(version));
    for (const [at, step] of steps.entries()) {
      if (!step.matches(file)) continue;
      const source =
        step.source && realPathOf(join(step.source, relative(realPathOf(step.path ?? ''), file)));
      if (source) bytes = (await resultIn(source, steps.slice(0, at))) ?? bytes;
      if (bytes || !source) bytes = rewritten(bytes ?? Buffer.alloc(0), step);
    }
    return bytes;
  }

  /** The file with as much of its change as the call explains, if that is any. */
  async function explained(change: FileChange, now: Buffer): Promise<Buffer | undefined> {
    const { path, before } = change;
    const old = await contentOf(before);
    let bytes = (await resultIn(join(top, path))) ?? old;
    // The user's own hook may format an edit before ours has run.
    if (!bytes.equals(now) && ((!isCommand && !bytes.equals(old)) || mayBeFormatted(change))) {
      const versions = { start: await contentOf(await workspace.version(start, path)), before: bytes, now };
      bytes = (await import('./layout')).withNewLayout(path, versions, formats && !contested?.includes(path));
    }
    return bytes.equals(old) && !bytes.equals(now) ? undefined : bytes;
  }

  async function proofOf(change: FileChange): Promise<boolean | NewFile> {
    const { path, before, after } = change;
    const file = join(top, path);
    // To bring a file back loses nobody's work.
    if (!after) return hasRun;
    if (moves && removed.has(after.hash)) return true;
    const own = named.filter(({ matches }) => matches(file));
    if (saves.get(file) !== 'too' && (holdsNoSave(own, change) || (await isCheckedOut(change)))) return true;
    const isTouched = async () => (await workspace.version(start, path))?.hash !== before?.hash;
    if (own.length === 0 && !(mayBeFormatted(change) && (await isTouched()))) return false;
    const now = await workspace.content(after);
    if (before && isReversible(now, own, before)) return true;
    const bytes = await explained(change, now);
    return !!bytes && (bytes.equals(now) || { path, content: { ...(before ?? after), bytes } });
  }

  const told = named.filter(({ rewrite, source }) => rewrite ?? source);
  const edited = changes.filter(({ path }) => told.some(({ matches }) => matches(join(top, path))));
  await workspace.fetch(edited.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const [proven, found]: [FileChange[], NewFile[]] = [[], []];
  for (const change of changes) {
    const proof = await proofOf(change);
    if (proof === true) proven.push(change);
    else if (proof) found.push(proof);
  }
  if (found.length === 0) return { proven, parts: [], from: span.from };
  // The rest of a file's change must be on other lines, or the undo could not leave it.
  const { id: from } = await workspace.derive(span.from, found);
  const { conflicts } = await workspace.merge({ from, to: span.to }, span.from, { lines: true });
  if (conflicts.length === 0) return { proven, parts: found, from };
  const parts = found.filter(({ path }) => !conflicts.includes(path));
  return { proven, parts, from: (await workspace.derive(span.from, parts)).id };
}
