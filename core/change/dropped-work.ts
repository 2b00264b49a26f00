// A change may take out what the user has not committed yet, which git cannot bring back.
import { CatFile } from '../git/cat-file';
import { repositoryAt } from '../git/repository';
import { asText, type Change } from './change';

/** Mending a slip in the user's own edit takes out fewer lines than this, in one place. */
const FEWEST_LINES = 3;

const linesOf = (text: string) => text.split('\n').map((line) => line.trim());
const saysSomething = (line: string) => /[\p{L}\p{N}]/u.test(line);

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
    linesOf(text).flatMap((line, at) => (saysSomething(line) && !old.has(line) ? { line, at } : []));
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

/** The files whose uncommitted work a change takes out, unless that is one slip. None in a project without a commit. */
export async function filesLosingWork(top: string, change: Change): Promise<string[]> {
  const files = change.files.filter(
    ({ before, removed, role, fromTop }) => before && removed > 0 && role !== 'output' && !/\n/.test(fromTop),
  );
  if (files.length === 0 || !(await repositoryAt(top))) return [];
  const names = files.map(({ fromTop }) => `HEAD:${fromTop}`);
  const [head, ...blobs] = await new CatFile(top).ask(['HEAD', ...names]);
  const added = new Set(change.files.flatMap(({ addedLines }) => addedLines.map(({ text }) => text.trim())));
  const losing = new Map<string, 'slip' | 'work'>();
  for (const [at, { path, before, after, diff }] of head ? files.entries() : []) {
    const bytes = blobs[at]?.bytes;
    const versions = {
      committed: bytes ? asText(bytes) : '',
      before: await change.text(before),
      after: after && (await change.text(after)),
      diff,
    };
    const dropped = droppedFrom(versions, added);
    if (dropped) losing.set(path, dropped);
  }
  return [...losing.values()].join() === 'slip' ? [] : [...losing.keys()];
}
