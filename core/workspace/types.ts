export interface Checkpoint {
  id: string;
  /** ISO time. */
  created: string;
  label: string;
  /** `user`: asked for. `run`: taken by a run. `undo`: the state that a restore or an apply replaced. */
  origin: 'user' | 'run' | 'undo';
  /** A named checkpoint is never pruned. */
  named: boolean;
  run?: string;
}

export interface FileVersion {
  /** Equal for equal bytes, in every checkpoint of the workspace. */
  hash: string;
  /** Permission bits only, such as 0o644. */
  mode: number;
  type: 'file' | 'symlink';
  size: number;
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

export interface RestoreOptions {
  /** Only these files or folders; the staging area is then left alone. */
  paths?: string[];
  /** Go on although HEAD has moved. No ref moves either way. */
  force?: boolean;
  /** A snapshot taken a moment ago: it becomes the undo, and the tree is not scanned again. */
  present?: string;
  /** Refuse, rather than skip an unsaved file or displace anything that `present` does not hold. */
  strict?: boolean;
}

export interface Restored {
  undo: string;
  changes: FileChange[];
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
  rename(id: string, label: string): Promise<void>;
  remove(id: string): Promise<void>;
  /** From now on the checkpoint is kept as long as an undo is. For one that a person is told undoes something. */
  keepAsUndo(id: string): Promise<void>;
  /** With `all`, every checkpoint goes that is not named, a recent undo, or a live or held run's. */
  prune(options?: { all?: boolean }): Promise<{ removed: number; freedBytes: number }>;
  /** Ignored folders (with a final slash) and huge files, which the checkpoint does not hold. */
  uncovered(id: string): Promise<string[]>;
  changes(from: string, to: string): Promise<FileChange[]>;
  /** What a restore of `id` would undo: from it to the tree as it is now. Lists no new checkpoint. */
  changesSince(id: string): Promise<FileChange[]>;
  /** What differs in git itself between two checkpoints. */
  gitChanges(from: string, to: string): Promise<{ head: boolean; staging: boolean }>;
  /** The covered files of a checkpoint that git does not ignore. */
  files(id: string): Promise<string[]>;
  read(id: string, path: string): Promise<Buffer | undefined>;
  content(version: FileVersion): Promise<Buffer>;
  /** Makes `content` quick for many versions at once. */
  fetch(versions: FileVersion[]): Promise<void>;
  /**
   * A new checkpoint, made without a scan: `base`, with these files as they are (or are not) in `from`. Folders
   * follow their files. With `git`, the staging area and HEAD come from `from` as well.
   */
  compose(
    base: string,
    take: { from: string; paths: string[]; git?: boolean },
    options?: SnapshotOptions,
  ): Promise<Checkpoint>;
  restore(id: string, options?: RestoreOptions): Promise<Restored>;
  /** Writes every edit or none, under the journal. `after` is `undo` with the edits, made without a scan. */
  write(
    edits: FileEdit[],
    options?: SnapshotOptions & { present?: string },
  ): Promise<{ undo: string; after: string }>;
  /** Throws what `write` would refuse, and changes nothing in the tree. */
  checkWrite(edits: FileEdit[]): Promise<void>;
  /** Takes the workspace for a run, or throws a Refusal that names the run that has it. Returns the release. */
  claim(run: string): Promise<() => Promise<void>>;
  /** While a run is held, none of its checkpoints is pruned. The hold outlives the process. */
  hold(run: string, held: boolean): Promise<void>;
  /** Of these files in checkpoint `id`, those whose bytes a person saved in an editor at or after `since` (ms). */
  savedByUser(id: string, paths: string[], since: number): Promise<string[]>;
}
