import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { textIn } from '../disk';
import { ancestorsOf, childOf, nameOf, parentOf } from '../git/names';
import { repositoryAt, type Repository } from '../git/repository';
import {
  isInPlace,
  makeGitFolder,
  putInPlace,
  signatureOfRepository,
  tamperedWith,
  type GitFolder,
} from './git-folder';
import { staysOn } from './reflog';
import type { Replica } from './replica';
import { filesOfWork } from './work-commit';
import { Writer } from './writer';

/** Null for a `.git` that git does not take for a repository. */
export type SavedRepositories = [folder: string, git: GitFolder | null][];

/** The `.git` folders of a copy: the top's, and those of submodules and other inner repositories. */
export class Repositories {
  private readonly folders: Map<string, GitFolder | null>;

  constructor(
    private readonly replica: Replica,
    saved: SavedRepositories = [],
  ) {
    this.folders = new Map(saved);
    for (const [folder] of saved) this.hide(folder, true);
  }

  save(): SavedRepositories {
    return [...this.folders];
  }

  /**
   * Call it once the files are up to date, with the files that had changed in the original and each new `.git`.
   * `top` is the repository of the original's top folder, if it has one.
   */
  async refresh(changed: string[], isTouched: boolean, top?: Repository): Promise<void> {
    const { original, generated } = this.replica;
    const stale = new Set<string>();
    for (const path of changed) if (nameOf(path) === '.git') this.folders.set(parentOf(path), null);
    for (const path of changed) {
      const owner = this.ownerOf(path);
      if (!stale.has(owner) && (owner || generated.unitOf(path) === undefined)) stale.add(owner);
    }
    const heads = new Map<string, string | undefined>();
    // An outer repository records the commit of each inner one.
    for (const [folder, before] of [...this.folders].sort(([a], [b]) => b.length - a.length)) {
      const isThere = original.folders.has(folder) && existsSync(join(original.top, folder, '.git'));
      const isCurrent =
        isThere &&
        !isTouched &&
        !stale.has(folder) &&
        before?.madeFrom &&
        before.madeFrom === signatureOfRepository(before.repository);
      const git = isCurrent ? before : isThere ? await this.make(folder, heads, top) : null;
      if (isThere) this.folders.set(folder, git);
      else this.folders.delete(folder);
      this.hide(folder, isThere);
      heads.set(folder, git?.head);
      if (folder && git?.head !== before?.head) stale.add(this.ownerOf(folder));
      if (!git) new Writer(this.replica.copy).remove(childOf(folder, '.git'));
      else if (!isInPlace(git, this.gitDirOf(folder))) this.place(folder, git);
    }
  }

  /** The files with the user's uncommitted work, in each repository whose HEAD has left that work's commit behind. */
  async abandoned(): Promise<string[]> {
    const lists = Array.from(this.folders, async ([folder, git]) => {
      if (!git || staysOn(git.head, textIn(join(this.gitDirOf(folder), 'logs', 'HEAD')))) return [];
      const files = await filesOfWork(join(this.replica.options.stateFolder, git.template), git.head);
      return files.map((path) => childOf(folder, path));
    });
    return (await Promise.all(lists)).flat();
  }

  /** Puts each `.git` back as it was made. Returns the hooks and settings that had been changed. */
  async reset(): Promise<string[]> {
    const named = [];
    const writer = new Writer(this.replica.copy);
    if (!this.folders.get('')) writer.remove('.git');
    for (const [folder, git] of this.folders) {
      if (!git || !writer.stat(folder)?.isDirectory() || isInPlace(git, this.gitDirOf(folder))) continue;
      const paths = await tamperedWith(git, this.gitDirOf(folder), this.replica.options);
      named.push(...paths.map((path) => childOf(folder, `.git/${path}`)));
      this.place(folder, git);
    }
    return named.sort();
  }

  private async make(folder: string, heads: Map<string, string | undefined>, top?: Repository) {
    const { replica } = this;
    const repository = folder ? await repositoryAt(join(replica.original.top, folder)) : top;
    if (!repository) return null;
    return makeGitFolder(
      replica.options.stateFolder,
      { replica, folder, repository, heads },
      this.folders.get(folder) ?? null,
    );
  }

  private place(folder: string, git: GitFolder): void {
    putInPlace(git, this.gitDirOf(folder), this.replica.options.stateFolder);
  }

  private gitDirOf(folder: string): string {
    return join(this.replica.copy.top, folder, '.git');
  }

  private ownerOf(path: string): string {
    return ancestorsOf(path).findLast((folder) => this.folders.has(folder)) ?? '';
  }

  private hide(folder: string, isHidden: boolean): void {
    for (const { skipped } of [this.replica.original, this.replica.copy]) {
      if (isHidden) skipped.add(childOf(folder, '.git'));
      else skipped.delete(childOf(folder, '.git'));
    }
  }
}
