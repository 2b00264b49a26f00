// What Guards and Gates judge: the difference between two states of a repository, whoever made it.
import { posix } from 'node:path';
import { describeChanges, type Contents, type DescribedChange } from '../workspace/diff';
import type { FileChange, FileVersion, Span, Workspace, ChangedFile } from '../workspace/types';
import { outputsAmong, roleByContent, type Role } from './role';

/** The versions of files that a change's commits hold and its final tree does not, and their messages with a secret. */
export interface Superseded {
  /** Oldest first. `textsBefore` are those of the files that the commit changed. */
  files: { commit: string; path: string; text(): Promise<string>; textsBefore(): Promise<string[]> }[];
  /** Says why they cannot be searched. */
  gap?: string;
}

/** Where a change is read from: checkpoints, or git. Its paths start at the repository's top. */
export interface ChangeSource extends Contents {
  /** From the top to the project's root, with a slash at its end, or empty. */
  prefix: string;
  files: FileChange[];
  superseded?: Superseded;
  versionBefore(path: string): Promise<FileVersion | undefined>;
  pathsBefore(): Promise<string[]>;
}

/** `path` starts at the project's root, so that a file elsewhere in the repository begins with `../`. */
export interface FileInChange extends FileChange, DescribedChange {
  fromTop: string;
  role: Role;
}

/** The project on one side of a change. Paths start at its root. */
export interface Side {
  version(path: string): Promise<FileVersion | undefined>;
  /** With `\n` for line ends; empty where there is no such file. */
  read(this: void, path: string): Promise<string>;
  /** Every file that git does not ignore. */
  paths(): Promise<string[]>;
}

export interface Change {
  files: FileInChange[];
  superseded?: Superseded;
  before: Side;
  after: Side;
  /** A version's text, as `read` gives it. */
  text(this: void, version: FileVersion | undefined): Promise<string>;
}

export function fromRoot(prefix: string, fromTop: string): string {
  return fromTop.startsWith(prefix)
    ? fromTop.slice(prefix.length)
    : posix.relative(`/${prefix}`, `/${fromTop}`);
}

export const asText = (bytes: Buffer) => new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');

export async function changeOf(source: ChangeSource): Promise<Change> {
  const { prefix } = source;
  const text = async (version: FileVersion | undefined) =>
    version ? asText(await source.content(version)) : '';
  let listing: Promise<string[]> | undefined;
  const pathsBefore = () =>
    (listing ??= source.pathsBefore().then((paths) => paths.map((path) => fromRoot(prefix, path))));

  const changed = source.files.map((file) => ({
    ...file,
    fromTop: file.path,
    path: fromRoot(prefix, file.path),
  }));
  const outputs = await outputsAmong(
    changed.map(({ path, before, ignored }) => ({ path, existed: before !== undefined && !ignored })),
    pathsBefore,
  );
  const files: FileInChange[] = [];
  for (const file of await describeChanges(source, changed)) {
    const read = () => text(file.before ?? file.after);
    files.push({ ...file, role: outputs.has(file.path) ? 'output' : await roleByContent(file.path, read) });
  }

  const byPath = new Map(files.map((file) => [file.path, file]));
  const side = (which: 'before' | 'after'): Side => {
    const version = async (path: string) => {
      const fromTop = posix.join(prefix, path);
      const file = byPath.get(fromRoot(prefix, fromTop));
      return file ? file[which] : source.versionBefore(fromTop);
    };
    return {
      version,
      read: async (path) => text(await version(path)),
      paths: async () => [
        ...(await pathsBefore()).filter((path) => !byPath.has(path)),
        ...files.filter((file) => file[which] && !file.ignored).map(({ path }) => path),
      ],
    };
  };
  const superseded = source.superseded && {
    ...source.superseded,
    files: source.superseded.files.map((file) => ({ ...file, path: fromRoot(prefix, file.path) })),
  };
  return { files, superseded, before: side('before'), after: side('after'), text };
}

export async function sourceBetween(
  workspace: Workspace,
  { from, to }: Span,
  prefix: string,
): Promise<ChangeSource> {
  return {
    prefix,
    files: await workspace.changes(from, to),
    versionBefore: (path) => workspace.version(from, path),
    pathsBefore: () => workspace.files(from),
    fetch: (versions) => workspace.fetch(versions),
    content: (version) => workspace.content(version),
  };
}

export async function changeBetween(workspace: Workspace, span: Span, prefix: string): Promise<Change> {
  return changeOf(await sourceBetween(workspace, span, prefix));
}

export function diffOf({ files }: Change): string {
  return files.map(({ diff }) => diff).join('');
}

/** Its files as a record lists them. */
export function listOf({ files }: Change): ChangedFile[] {
  return files.map(({ path, kind, added, removed }) => ({ path, kind, added, removed }));
}
