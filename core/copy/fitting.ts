import { fromRoot } from '../change/change';
import type { Place } from '../guards/context';
import { listText } from '../text';
import type { Workspace } from '../workspace/types';
import type { Copy } from './copy';
import { withMovedEditables } from './editables';
import { followWorkspaces } from './workspace-links';

export interface FittingOptions {
  /** Of the repository's top, and the way from there to the project's root. */
  workspace: Workspace;
  prefix: string;
  /** For commands. It holds no Cog's key. */
  env: NodeJS.ProcessEnv;
  warn(this: void, message: string): Promise<void>;
}

/** Fits what is installed in a copy to a checkpoint, so that the project's own packages are found where that has them. */
export class Fitting {
  /** Installed files that were changed to fit `checkpoint`, and that nobody has written since. */
  private readonly files = new Set<string>();
  private checkpoint?: string;
  private hasToldOfInstall = false;

  constructor(
    private readonly copy: Copy,
    private readonly options: FittingOptions,
    private readonly present: string,
  ) {}

  forget(written: string[]): void {
    for (const path of written) this.files.delete(path);
  }

  async dropUnless(checkpoint: string): Promise<void> {
    if (checkpoint !== this.checkpoint) {
      await this.copy.revert([...this.files]);
      this.files.clear();
    }
    this.checkpoint = checkpoint;
  }

  /** The place for commands on the checkpoint that the copy holds. */
  async placeAt(checkpoint: string): Promise<Place> {
    const { copy } = this;
    const { workspace, prefix, env, warn } = this.options;
    await this.dropUnless(checkpoint);
    const written = await followWorkspaces(copy, workspace.root);
    for (const path of written) this.files.add(path);
    if (written.length > 0 && checkpoint === this.present && !this.hasToldOfInstall) {
      this.hasToldOfInstall = true;
      await warn(
        `Your install is out of date: ${listText(written.map((path) => fromRoot(prefix, path)))}. That is put right only in the private copy, so install again.`,
      );
    }
    return {
      root: copy.root,
      env: await withMovedEditables(copy.env(env), copy, () => workspace.files(checkpoint)),
      command: (text) => copy.toCopy(text),
    };
  }
}
