export interface Checkpoint {
  id: string;
  /** ISO time. */
  created: string;
  label: string;
  /** `user`: asked for. `run`: taken by a run. `undo`: an undo point. */
  origin: 'user' | 'run' | 'undo';
  /** A named checkpoint is never pruned. */
  named: boolean;
  run?: string;
  /** Set on an undo point: the change that it takes back. The checkpoint is the state before that change. */
  undoes?: UndoNote;
  takenBack?: boolean;
  /** The files of a run's change that only a person touched. */
  theirs?: string[];
}

export interface UndoNote {
  kind: 'run' | 'turn' | 'restore' | 'patch' | 'undo';
  /** Follows the words `Before` and `Undid`, as `run 3f9a1c2e` or `applying fix.patch` do. */
  label: string;
}

/** The difference between two checkpoints. */
export interface Span {
  from: string;
  to: string;
}

/** A file for a new checkpoint, or `null` for none. */
export interface NewFile {
  path: string;
  content: { bytes: Uint8Array; mode: number; type: 'file' | 'symlink' } | null;
}

export interface FileVersion {
  /** Equal for equal bytes, in every checkpoint of the workspace. */
  hash: string;
  /** Permission bits only, such as 0o644. */
  mode: number;
  type: 'file' | 'symlink';
  size: number;
  /** Only in a change that is read from git. The content is then a line that names the commit. */
  isSubmodule?: boolean;
}

/** A file that differs between two checkpoints. Paths are relative to the root, with forward slashes. */
export interface FileChange {
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  /** Ignored by git, by the rules of the earlier checkpoint: shown by name only, never by content. */
  ignored: boolean;
}

/** New bytes for a file, or `null` to delete it. */
export interface FileEdit {
  path: string;
  bytes: Uint8Array | null;
  mode?: number;
  /** The bytes that the edit was computed from, or `null` for no file. Any others on disk refuse the write. */
  expected: Uint8Array | null;
}

export interface SnapshotOptions {
  label?: string;
  origin?: Checkpoint['origin'];
  run?: string;
}

export interface CarryOptions {
  /** A file that both sides changed is merged where the edits do not touch. */
  lines?: boolean;
  /** Conflicting files are left alone and named, rather than refused. */
  partly?: boolean;
  run?: string;
  /** Leaves an undo point, saved before the tree is touched. */
  undoes?: UndoNote;
}

export interface UndoOptions {
  /** What to go back to in place of the point, if a part is to stay. */
  target?: string;
  /** Files that stay as they are. */
  keep?: string[];
}

export interface Undone {
  undoes: UndoNote;
  /** The undo point of this undo. Absent if there was nothing left to take back. */
  undo?: string;
  changes: FileChange[];
  /** What stays as it is: databases, logs, what is not covered, and ignored files that have changed again. */
  left: string[];
  /** What the undone change had removed and no checkpoint covers, so that it was not brought back. */
  gone: string[];
  staging: 'restored' | 'unchanged';
}

export interface RestoreOptions {
  /** Only these files or folders; the staging area is then left alone. */
  paths?: string[];
  /** Go on although HEAD has moved. No ref moves either way. */
  force?: boolean;
  /** Only tell what would happen to the files. */
  dryRun?: boolean;
}

export interface Restored {
  /** A restore of nothing leaves no undo point. */
  undo?: string;
  changes: FileChange[];
  /** Databases and logs that differ, and were left as they are. */
  spared: string[];
  /** Files left as they are because an editor holds unsaved changes to them. */
  unsaved: string[];
  /** What has appeared since and is still there, since checkpoints do not cover it: ignored folders, huge files. */
  left: string[];
  /** What the checkpoint saw but did not cover, and is no longer in its place. */
  gone: string[];
  /** `locked`: git's `index.lock` was in the way of a forced restore, which then put back only the files. */
  staging: 'restored' | 'unchanged' | 'locked';
}

export interface Workspace {
  readonly root: string;
  snapshot(options?: SnapshotOptions): Promise<Checkpoint>;
  /** Newest first. */
  list(): Promise<Checkpoint[]>;
  has(id: string): Promise<boolean>;
  rename(id: string, label: string): Promise<void>;
  remove(id: string): Promise<void>;
  /** With `all`, every checkpoint goes that is not named, a recent undo, or a live or held run's. */
  prune(options?: { all?: boolean }): Promise<{ removed: number; freedBytes: number }>;
  /** Ignored folders (with a final slash) and huge files, which the checkpoint does not hold. */
  uncovered(id: string): Promise<string[]>;
  changes(from: string, to: string): Promise<FileChange[]>;
  /** What a restore of `id` would undo: from it to the tree as it is now. Lists no new checkpoint. */
  changesSince(id: string): Promise<FileChange[]>;
  /** The covered files of a checkpoint that git does not ignore. */
  files(id: string): Promise<string[]>;
  read(id: string, path: string): Promise<Buffer | undefined>;
  content(version: FileVersion): Promise<Buffer>;
  /** Makes `content` quick for many versions at once. */
  fetch(versions: FileVersion[]): Promise<void>;
  /** A new checkpoint, made without touching the disk: `base`, with these paths as they are in `from`. */
  compose(
    base: string,
    take: { from: string; paths: string[] },
    options?: SnapshotOptions,
  ): Promise<Checkpoint>;
  /** A new checkpoint, made without touching the disk: `base` with these files. Refuses a path that `base` does not cover. */
  derive(base: string, files: NewFile[], options?: SnapshotOptions): Promise<Checkpoint>;
  /** Those of these paths that the checkpoint ignores by its own rules, or does not cover. */
  ignored(id: string, paths: string[]): Promise<Set<string>>;
  /** Those that lie among installed packages which it does not track. `has` can look for environments elsewhere. */
  installed(id: string, paths: string[], has?: (path: string) => boolean): Promise<Set<string>>;
  /** Those that belong to one of its databases which git does not track. */
  databases(id: string, paths: string[]): Promise<Set<string>>;
  /** Those of these folders that hold a `.git` in the checkpoint. */
  checkouts(id: string, folders: string[]): Promise<string[]>;
  version(id: string, path: string): Promise<FileVersion | undefined>;
  /** The branch, as `refs/heads/main`, and the commit at a checkpoint, or now. */
  head(id?: string): Promise<{ branch?: string; commit?: string }>;
  /** A new checkpoint, made without touching the disk: `onto` with the change. A conflicting file stays as in `onto`. */
  merge(
    change: Span,
    onto: string,
    options?: SnapshotOptions & { lines?: boolean },
  ): Promise<{ id: string; conflicts: string[] }>;
  /** Puts the change on the tree as it is now, entirely or not at all, and never writes the index. Throws a Conflict. */
  carry(change: Span, options?: CarryOptions): Promise<{ undo?: string; conflicts: string[] }>;
  /** An undo point for a change that is in the tree already. The point that it is `replacing` is dropped. */
  addUndo(
    change: Span,
    options: { run?: string; undoes: UndoNote; replacing?: string; theirs?: string[] },
  ): Promise<string>;
  /** Takes back what an undo point stands for, and nothing done since. Throws a Conflict. */
  undo(point: string, options?: UndoOptions): Promise<Undone>;
  restore(id: string, options?: RestoreOptions): Promise<Restored>;
  /** Writes every edit or none, under the journal. Returns the undo point with this label, unless nothing changed. */
  write(edits: FileEdit[], label: string): Promise<string | undefined>;
  /** Throws what `write` would refuse, and changes nothing in the tree. */
  checkWrite(edits: FileEdit[]): Promise<void>;
  /** While a run is held, none of its checkpoints is pruned. The hold outlives the process. */
  hold(run: string, held: boolean): Promise<void>;
}

export interface ChangedFile {
  path: string;
  kind: 'added' | 'modified' | 'deleted';
  added: number;
  removed: number;
}

export function kindOf({ before, after }: FileChange): ChangedFile['kind'] {
  return before ? (after ? 'modified' : 'deleted') : 'added';
}

export function gitModeOf({ type, mode }: FileVersion): string {
  return type === 'symlink' ? '120000' : mode & 0o100 ? '100755' : '100644';
}
