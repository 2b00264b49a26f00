// A change may take out what the user has not committed yet, which git cannot bring back.
import { CatFile } from '../git/cat-file';
import { existsIn } from '../git/names';
import { hasLetterOrDigit } from '../text';
import type { Workspace } from '../workspace/types';
import { asText, type Change, type FileInChange } from './change';

/** Mending a slip in the user's own edit takes out fewer lines than this, in one place. */
const FEWEST_LINES = 3;

const linesOf = (text: string) => text.split('\n').map((line) => line.trim());

interface Versions {
  committed: string;
  before: string;
  /** Undefined for a file that the change deletes. */
  after?: string;
  diff: string;
}

/** What goes, if all of a file's uncommitted lines do with little in their place. `elsewhere` are lines that the change adds. */
export function droppedFrom(
  { committed, before, after, diff }: Versions,
  elsewhere: ReadonlySet<string>,
): 'slip' | 'work' | undefined {
  const old = new Set(linesOf(committed));
  const newIn = (text: string) =>
    linesOf(text).flatMap((line, at) => (hasLetterOrDigit(line) && !old.has(line) ? { line, at } : []));
  const work = newIn(before);
  const own = new Set(work.map(({ line }) => line));
  if (work.length === 0 || newIn(after ?? '').some(({ line }) => own.has(line))) return undefined;
  const written = (diff.match(/(?:^[-+][^\n]*\n?)+/gm) ?? []).flatMap((stretch) => {
    const side = (sign: string) =>
      stretch.split('\n').flatMap((line) => (line[0] === sign ? line.slice(1) : []));
    return side('-').some((line) => own.has(line.trim())) ? newIn(side('+').join('\n')) : [];
  });
  const moved = work.filter(({ line }) => elsewhere.has(line));
  const isSlip = work.length < FEWEST_LINES && (work.at(-1)?.at ?? 0) - (work[0]?.at ?? 0) < FEWEST_LINES;
  if (2 * (written.length + moved.length) >= work.length) return undefined;
  return isSlip && after !== undefined ? 'slip' : 'work';
}

/**
 * The files whose uncommitted work a change takes out, unless that is one slip. Work counts as committed if HEAD holds
 * it now, or did at the checkpoint `start`. In a project without a commit there are none.
 */
export async function filesLosingWork(workspace: Workspace, start: string, change: Change) {
  const files = change.files.filter(
    ({ before, removed, role, fromTop }) => before && removed > 0 && role !== 'output' && !/\n/.test(fromTop),
  );
  if (files.length === 0 || !existsIn(workspace.root)('.git')) return [];
  const heads = [await workspace.head(start), await workspace.head()];
  const commits = [...new Set(heads.flatMap(({ commit }) => commit ?? []))];
  const objects = new CatFile(workspace.root);
  const trees = await Promise.all(
    commits.map((commit) => objects.ask(files.map(({ fromTop }) => `${commit}:${fromTop}`))),
  );
  const added = new Set(change.files.flatMap(({ addedLines }) => addedLines.map(({ text }) => text.trim())));
  const losing = new Map<FileInChange, 'slip' | 'work'>();
  for (const [at, file] of commits.length > 0 ? files.entries() : []) {
    const versions = {
      committed: trees.map((blobs) => asText(blobs[at]?.bytes ?? Buffer.alloc(0))).join('\n'),
      before: await change.text(file.before),
      after: file.after && (await change.text(file.after)),
      diff: file.diff,
    };
    const dropped = droppedFrom(versions, added);
    if (dropped) losing.set(file, dropped);
  }
  return [...losing.values()].join() === 'slip' ? [] : [...losing.keys()];
}
