import { posix } from 'node:path';
import { sourceBetween, type ChangeSource } from '../change/change';
import { parentOf } from '../git/names';
import { SETTINGS_FILE } from '../spec/root';
import type { SubjectKind } from '../track/events';
import type { FileChange, Span, Workspace } from '../workspace/types';
import { inOwnCheckouts } from './git-checkouts';

/** Both sides of a change, as checkpoints. */
export interface Sides {
  span: Span;
  /** A part of the change that they lack. */
  unseen?: string;
  /** Why a failure of the earlier side may only look old. */
  baseDoubt?: string;
  /** Both sides with the edits that git would not commit, if there are any. The later side lacks those to `paths`. */
  local?: () => Promise<{ span: Span; paths: string[] } | undefined>;
}

/** A change that no run made, as it is put before the Gates. */
export interface Subject {
  kind: SubjectKind;
  /** Names it in lists of runs, as "Staged changes on main" does. */
  title: string;
  top: string;
  /** Who is at the keyboard, if git has been asked already. */
  user?: string;
  source: ChangeSource;
  /** The files directly in a folder before the change, all from the top. Undefined where only the disk can tell. */
  filesIn(folder: string): Promise<string[] | undefined>;
  /** Asked for only when a command has to run. `present` is a snapshot of a moment ago. */
  checkpoints(workspace: Workspace, present: string, run: string): Promise<Sides>;
  /** The files that it writes, which may be text, and whose content git LFS has not fetched. */
  unfetched?: string[];
  /** Its checkpoints, where it has them from the start. */
  span?: Span;
  /** A past commit, on which today's rules are tried. */
  isHistory?: boolean;
}

/** What git ignores is no part of a change, except for the rules: they judge the next one all the same. */
export function isJudgedFile({ path, ignored }: FileChange): boolean {
  return !ignored || posix.basename(path) === SETTINGS_FILE;
}

/** The change between two checkpoints of the top's workspace. */
export async function subjectBetween(
  workspace: Workspace,
  span: Span,
  { prefix, kind = 'turn', title = '' }: Partial<Pick<Subject, 'kind' | 'title'>> & { prefix: string },
): Promise<Subject> {
  const source = await sourceBetween(workspace, span, prefix);
  const { all: nested } = await inOwnCheckouts(workspace, span, source.files);
  const judged = source.files.filter((file) => isJudgedFile(file) && !nested.has(file.path));
  const changed = judged.map(({ path }) => path);
  const [earlier, later] = [
    await workspace.installed(span.from, changed),
    await workspace.installed(span.to, changed),
  ];
  const isInstalled = ({ path, before, after }: FileChange) =>
    (!before || earlier.has(path)) && (!after || later.has(path));
  let paths: Promise<string[]> | undefined;
  return {
    kind,
    title,
    top: workspace.root,
    source: { ...source, files: judged.filter((file) => !isInstalled(file)) },
    filesIn: async (folder) =>
      (await (paths ??= source.pathsBefore())).filter((path) => parentOf(path) === folder),
    checkpoints: () => Promise.resolve({ span }),
    span,
  };
}
