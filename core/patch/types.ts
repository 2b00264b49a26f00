/** Lines to find and lines to put there, as byte strings with their line breaks. */
export interface Hunk {
  /** How a refusal names it, such as `hunk 2`. */
  label: string;
  before: string[];
  after: string[];
  /** The 1-based line at which the patch says that `before` starts. */
  line?: number;
}

export interface BlockPatch {
  kind: 'block';
  path: string;
  hunk: Hunk;
}

/** Without `from` it creates, without `to` it deletes, and with two names it renames or copies. */
export interface DiffPatch {
  kind: 'diff';
  from?: string;
  to?: string;
  copy: boolean;
  executable?: boolean;
  hunks: Hunk[];
}

export interface WholeFile {
  kind: 'whole';
  path: string;
  content: string;
  /** The reply says in so many words that this is the whole file. Otherwise it only puts a name on a fence. */
  declared: boolean;
  /** The reply shows that the name is a file's, and not a method's. */
  labelled?: boolean;
  /** The comment that gave the name, where one did. It is no part of `content`. */
  comment?: string;
}

export type Patch = BlockPatch | DiffPatch | WholeFile;

/** A reply's lines, as byte strings without line breaks. */
export interface Reply {
  lines: string[];
  /** Nothing is missing from its end. */
  complete: boolean;
  endsInLineBreak: boolean;
}

/** What was read, and the index of the first line after it. */
export interface Read<T> {
  value: T;
  next: number;
}
