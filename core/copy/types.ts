// The private copy in which a run works. Paths are relative to its top, with forward slashes.
import type { AgentStart } from './trust';

export interface CopyOptions {
  /** The real path of the folder to copy: the repository's top, or a project that has no repository. */
  top: string;
  /** The project's folder: the top, or inside it. */
  root: string;
  /** Paths from the root that are linked, not copied. */
  share: string[];
  /** For all copies together. */
  quotaMb: number;
  /** Tests will not run in the copy, so it need not be fit for them. */
  inPlace?: boolean;
  signal?: AbortSignal;
}

export interface CopyFile {
  path: string;
  content: { bytes: Uint8Array; mode: number; type: 'file' | 'symlink' } | null;
}

export interface Copy {
  readonly top: string;
  readonly root: string;
  /** What to tell the person before anything is paid for. */
  readonly warnings: string[];
  /** The environment for tests and agents, in which nothing leads to the project. */
  env(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
  /** How to start an agent in the copy, trusted as far as its user trusts it in the project. */
  agent(command: string, env: NodeJS.ProcessEnv): AgentStart;
  /** Text for Cogs and commands, with the copy's path for the project's. */
  toCopy(text: string): string;
  /** Text for people, with the project's path for the copy's. */
  toProject(text: string): string;
  /**
   * Every file or link, ignored ones too, that was added, changed, touched or removed since the copy was opened, or
   * since that path was last put, accepted or reverted. Never a `.git`, nor what is behind `share`. A path
   * that starts with `../` is in the copy of a neighbour or a Python environment outside the project.
   */
  changes(): Promise<string[]>;
  /** Writes or deletes files, with a fresh time. Makes and prunes folders, and follows no link. */
  put(files: CopyFile[]): Promise<void>;
  /** Takes these paths as they now are in the copy. */
  accept(paths: string[]): Promise<void>;
  /** Makes these paths as the project has them now, or removes them if it has none. */
  revert(paths: string[]): Promise<void>;
  /** Removes the empty folders that the last `changes` saw come, and makes those that it saw go. */
  revertFolders(): void;
  /** Puts each `.git` back as it was set up. Gives the hooks and config files that had harmful changes. */
  resetGit(): Promise<string[]>;
  release(): Promise<void>;
}
