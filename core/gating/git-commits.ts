// What the commits of a change hold, and its final tree does not.
import type { Superseded } from '../change/change';
import { splitPaths } from '../git/names';
import { LOG, SUBMODULE, type Difference, type GitObjects } from './git-objects';

const MOST_COMMITS = 100;

/** `gap` says what was not read. */
interface Committed {
  files: (Difference & { commit: string })[];
  gap?: string;
}

const UNREAD = 'The commits were not searched for secrets: git lacks their files, as in a partial clone.';

/** What the latest of these commits changed, oldest first. A merge has only what none of its parents had. */
export async function committedIn(objects: GitObjects, ...range: string[]): Promise<Committed> {
  const raw = ['--raw', '-c', '--root', '--no-abbrev', '--no-renames', '--format=%H'];
  const limit = `--max-count=${MOST_COMMITS + 1}`;
  const printed = await objects.git([...LOG, ...raw, limit, ...range, '--']).catch(() => undefined);
  if (!printed) return { files: [], gap: UNREAD };
  const parts = splitPaths(printed);
  const entry = (mode = '', hash = '') => (Number(mode) && mode !== SUBMODULE ? { mode, hash } : undefined);
  const files: Committed['files'] = [];
  let [commit, count] = ['', 0];
  for (let at = 0; at < parts.length && count <= MOST_COMMITS; at++) {
    const part = parts[at]?.trim() ?? '';
    // A colon for each parent, then the modes and the hashes, the parents' first.
    const parents = part.lastIndexOf(':') + 1;
    if (parents > 0) {
      const fields = part.slice(parents).split(' ');
      const side = (index: number) => entry(fields[index], fields[parents + 1 + index]);
      files.push({ commit, path: parts[++at] ?? '', before: side(0), after: side(parents) });
    } else if (part) [commit, count] = [part, count + 1];
  }
  const gap = `Only the latest ${MOST_COMMITS} commits were searched for secrets.`;
  return { files: files.reverse(), gap: count > MOST_COMMITS ? gap : undefined };
}

/** The files whose final state none of the commits gave them. */
export function uncommittedAmong(
  { files, gap }: Committed,
  finals: Map<string, string | undefined>,
): string[] {
  const states = new Set(files.map(({ path, after }) => `${after?.hash} ${path}`));
  return gap ? [] : [...finals].flatMap(([path, hash]) => (states.has(`${hash} ${path}`) ? [] : path));
}

/** `finals` are the hashes of the files that are judged as they are. */
export async function supersededAmong(
  objects: GitObjects,
  { files, gap }: Committed,
  finals: Map<string, string | undefined>,
): Promise<Superseded | undefined> {
  const gone = files.filter(({ path, after }) => after && finals.get(path) !== after.hash);
  if (gone.length === 0 && !gap) return undefined;
  try {
    await objects.fetch(gone.flatMap(({ after }) => after ?? []));
  } catch {
    return { files: [], gap: UNREAD };
  }
  const text = async (entry: Difference['after']) =>
    entry ? new TextDecoder().decode(await objects.content(entry)).replaceAll('\r\n', '\n') : '';
  return {
    gap,
    files: gone.map(({ commit, path, after }) => ({
      commit,
      path,
      text: () => text(after),
      textsBefore: () =>
        Promise.all(files.filter((file) => file.commit === commit).map(({ before }) => text(before))),
    })),
  };
}
