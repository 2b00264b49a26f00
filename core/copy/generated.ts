import { ignoresOnDisk, outerRulesOf, type Ignores } from '../git/ignores';
import { isToolFolder } from '../git/installed';
import { existsIn, nameOf, parentOf } from '../git/names';
import type { Repository } from '../git/repository';
import { readStaging } from '../git/staging';
import { once } from '../remember';

/** For a folder that holds no sources, such as a Python environment. */
export const ALL_GENERATED: Pick<Generated, 'unitOf' | 'folderOf'> = { unitOf: () => '', folderOf: () => '' };

/** Tells sources from what tools made: all that git ignores, and their folders even where nothing ignores them. */
export class Generated {
  private readonly outermost = new Map<string, string | undefined>();
  private readonly ignores: Ignores;

  constructor(
    private readonly top: string,
    repository: Repository | undefined,
  ) {
    const index = once(() => repository && readStaging(repository)?.index);
    this.ignores = ignoresOnDisk(top, outerRulesOf(repository), index);
  }

  /** The outermost generated folder that holds a file, or the file itself if only that is generated. */
  unitOf(file: string): string | undefined {
    return this.folderOf(parentOf(file)) ?? (this.ignores.file(file) ? file : undefined);
  }

  folderOf(folder: string): string | undefined {
    if (!folder) return undefined;
    if (!this.outermost.has(folder)) {
      const outer = this.folderOf(parentOf(folder));
      this.outermost.set(folder, outer ?? (this.isGenerated(folder) ? folder : undefined));
    }
    return this.outermost.get(folder);
  }

  private isGenerated(folder: string): boolean {
    if (this.ignores.holdsTracked(folder)) return false;
    return this.ignores.folder(folder) || isToolFolder(nameOf(folder), existsIn(this.top, folder));
  }
}
