import { join } from 'node:path';
import { Fault } from '../../faults';
import { isSettled, signatureOf, statIfThere } from '../../disk';
import { ignoresOnDisk, outerRulesOf } from '../../git/ignores';
import type { Repository } from '../../git/repository';
import { readStaging } from '../../git/staging';
import { stateFolderIn } from '../../git/state-folder';
import { once } from '../../remember';
import { type Store, type LastScan, LAST_SCAN_FILE } from '../store/store';
import { Tree } from '../store/tree';
import { Coverage } from './coverage';
import { makeBase } from './freeze';
import { gitStateOf } from './git-state';
import { uncoveredIdentities } from './identity';
import { TooLarge } from './limits';
import { Rescan } from './rescan';
import { suspectsOf } from './suspects';

/** Past this many files that differ from the base, or one in a hundred, a new base pays for itself. */
const DRIFT_LIMIT = 500;

export class Scanner {
  private lastScan: LastScan | undefined;

  constructor(private readonly store: Store) {}

  /** The workspace as it is now, with all its content in the store. */
  async scan(repository: Repository | undefined, run?: string): Promise<Tree> {
    const { store } = this;
    const lastScan = (this.lastScan ??= store.folder.readJson<LastScan>(LAST_SCAN_FILE));
    const last = lastScan && this.treeOf(lastScan);
    const index = indexSignature(repository);
    const indexChanged = !index || index !== lastScan?.index;
    const currentStaging = once(() => repository && readStaging(repository));
    const outer = outerRulesOf(repository);
    const ignores = ignoresOnDisk(store.root, outer, () => currentStaging()?.index);
    const coverage = new Coverage(store.root, ignores, stateFolderIn(store.root));

    const signatures = new Map(lastScan?.signatures);
    let rebasedBy = lastScan?.rebasedBy;
    const rebased = async () => {
      const base = await makeBase(store, coverage, repository, currentStaging());
      signatures.clear();
      return new Tree(base, { outer });
    };
    let tree = last?.copy();
    if (tree) {
      const sameRules = JSON.stringify(outer) === JSON.stringify(tree.outer);
      tree.outer = outer;
      const reconsider = !sameRules ? 'all' : indexChanged ? 'gaps' : 'nothing';
      const drift = await this.update(tree, coverage, signatures, reconsider);
      if (drift > Math.max(DRIFT_LIMIT, tree.base.index.count / 100) && (!run || run !== rebasedBy)) {
        tree = await rebased().catch(keep(tree));
        rebasedBy = run;
      }
    }
    tree ??= await rebased();

    tree.uncovered = uncoveredIdentities(store.root, tree);
    const read = indexChanged || !tree.git?.staging ? currentStaging : undefined;
    tree.git = repository && (await gitStateOf(store, repository, tree, read));
    this.remember({ tree: store.putTree(tree), signatures: [...signatures], index, rebasedBy });
    return tree;
  }

  /** Returns the drift. */
  private async update(
    tree: Tree,
    coverage: Coverage,
    signatures: Map<string, string>,
    reconsider: Parameters<Rescan['folders']>[0],
  ): Promise<number> {
    const suspects = suspectsOf(this.store, tree.base, coverage);
    const rescan = new Rescan(this.store, coverage, tree, signatures);
    try {
      rescan.folders(reconsider);
    } finally {
      await suspects;
    }
    rescan.files(await suspects);
    if (rescan.sawNewRules) new Rescan(this.store, coverage, tree, signatures).folders('all');
    return rescan.drift + [...tree.files.own.values()].filter((version) => version === null).length;
  }

  /** A damaged record of the last scan must not stand in the way of a new checkpoint. */
  private treeOf(lastScan: LastScan): Tree | undefined {
    try {
      return this.store.tree(lastScan.tree);
    } catch (error) {
      if (error instanceof Fault || error instanceof RangeError) return undefined;
      throw error;
    }
  }

  private remember(lastScan: LastScan): void {
    const text = JSON.stringify(lastScan);
    if (text !== JSON.stringify(this.lastScan)) this.store.folder.write(LAST_SCAN_FILE, text);
    this.lastScan = lastScan;
  }
}

/** Keeps the updated tree if a new base would be too large. */
function keep(tree: Tree) {
  return (error: unknown): Tree => {
    if (error instanceof TooLarge) return tree;
    throw error;
  };
}

/** Empty while the index could change again and keep its signature. */
function indexSignature(repository: Repository | undefined): string {
  const now = Date.now();
  const stats = repository && statIfThere(join(repository.gitDir, 'index'));
  if (!stats) return `none ${repository?.gitDir ?? ''}`;
  return isSettled(stats, now) ? signatureOf(stats) : '';
}
