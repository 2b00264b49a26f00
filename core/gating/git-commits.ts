// What the commits of a change hold, and its final tree does not.
import { asText, type Superseded } from '../change/change';
import { secretSpans } from '../secrets/scan';
import { SUBMODULE, type Difference, type GitObjects } from './git-objects';

const MOST_COMMITS = 10_000;
/** Stands for a path in a finding. */
const MESSAGE = 'commit message';

/** `gap` says why they cannot be searched. */
interface Committed {
  files: (Difference & { commit: string })[];
  messages: { commit: string; text: string }[];
  gap?: string;
}

const UNREAD =
  'The commits cannot be searched for secrets: git lacks their files. Fetch them, as `git log -c -p BASE.. > /dev/null` does, or clone without `--filter`.';
const TOO_MANY = `More than ${MOST_COMMITS} commits cannot be searched for secrets. Name a later base.`;

/** What these commits changed, oldest first. A merge has only what none of its parents had. */
export async function committedIn(objects: GitObjects, ...range: (string | string[])[]): Promise<Committed> {
  const raw = ['--raw', '-c', '--root', '--no-abbrev', '--no-renames', '--format=%H %B'];
  const limit = `--max-count=${MOST_COMMITS + 1}`;
  const parts = await objects.rawLog(...raw, limit, ...range).catch(() => undefined);
  if (!parts) return { files: [], messages: [], gap: UNREAD };
  const entry = (mode = '', hash = '') => (Number(mode) && mode !== SUBMODULE ? { mode, hash } : undefined);
  const files: Committed['files'] = [];
  const messages: Committed['messages'] = [];
  let commit = '';
  for (let at = 0; at < parts.length; at++) {
    const part = parts[at]?.trim() ?? '';
    // A colon for each parent, then the modes and the hashes, the parents' first.
    const parents = part.search(/[^:]/);
    if (parents > 0) {
      const fields = part.slice(parents).split(' ');
      const side = (index: number) => entry(fields[index], fields[parents + 1 + index]);
      files.push({ commit, path: parts[++at] ?? '', before: side(0), after: side(parents) });
    } else if (part) {
      commit = part.split(' ', 1).join('');
      messages.push({ commit, text: part.slice(commit.length + 1) });
    }
  }
  if (messages.length > MOST_COMMITS) return { files: [], messages: [], gap: TOO_MANY };
  return { files: files.reverse(), messages };
}

/** The files whose final state none of the commits gave them. */
export function uncommittedAmong({ files }: Committed, finals: Map<string, string | undefined>): string[] {
  const states = new Set(files.map(({ path, after }) => `${after?.hash} ${path}`));
  return [...finals].flatMap(([path, hash]) => (states.has(`${hash} ${path}`) ? [] : path));
}

/** `finals` are the hashes of the files that are judged as they are. */
export async function supersededAmong(
  objects: GitObjects,
  { files, messages, gap }: Committed,
  finals: Map<string, string | undefined>,
): Promise<Superseded | undefined> {
  const gone = files.filter(({ path, after }) => after && finals.get(path) !== after.hash);
  const leaking = [];
  for (const message of messages)
    if ((await secretSpans(message.text)).some(({ certainty }) => certainty === 'certain'))
      leaking.push(message);
  if (gone.length + leaking.length === 0 && !gap) return undefined;
  const versions = files.flatMap(({ before, after }) => [before, after].filter((one) => !!one));
  if (!(await objects.readAhead(versions))) return { files: [], gap: UNREAD };
  const text = async (entry: Difference['after']) => (entry ? asText(await objects.peek(entry)) : '');
  const version = (commit: string, path: string, read: () => Promise<string>) => ({
    commit,
    path,
    text: read,
    textsBefore: () =>
      Promise.all(files.filter((file) => file.commit === commit).map(({ before }) => text(before))),
  });
  return {
    gap,
    files: [
      ...gone.map(({ commit, path, after }) => version(commit, path, () => text(after))),
      ...leaking.map((message) => version(message.commit, MESSAGE, () => Promise.resolve(message.text))),
    ],
  };
}
