import { join } from 'node:path';
import { Fault, codeOf, messageOf } from '../faults';
import { failedWith, signatureOf, statIfThere } from '../git/disk';
import { nearestTop, repositoryOf, type Repository } from '../git/repository';
import { stateFolderIn } from '../git/state-folder';
import { needsRecovery, recover } from './change/recover';
import type { Session } from './change/session';
import { lock } from './lock';
import { Scanner } from './scan/scanner';
import type { StoreFolder } from './store/folder';
import { prune } from './store/prune';
import { DAY_MS } from './store/retention';
import { Store, readHeader, writeHeader } from './store/store';

/** How many more bytes may be added before the store is pruned. */
const ALLOWANCE_FILE = 'allowance.json';

/** Lets one operation at a time, of any process, at a project's store, and keeps what it has read for the next. */
export class Sessions {
  private queue: Promise<unknown> = Promise.resolve();
  private current?: Session;
  private located?: { key: string; repository: Repository | undefined };

  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
    private readonly quotaMb: number | undefined,
  ) {}

  run<T>(work: (session: Session) => T | Promise<T>): Promise<T> {
    const result = this.queue.then(() => this.locked(work)).catch(explainFullDisk);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async locked<T>(work: (session: Session) => T | Promise<T>): Promise<T> {
    const release = await lock(this.folder.path('locks'));
    try {
      const session = await this.session();
      if (needsRecovery(this.folder)) await recover(session.store, { wasCutShort: true });
      const result = await work(session);
      await this.pruneIfDue(session.store);
      return result;
    } finally {
      release();
    }
  }

  private async session(): Promise<Session> {
    const { folder, root } = this;
    folder.clearDrafts();
    const header = readHeader(folder) ?? (await this.create());
    if (this.current?.store.header.generation === header.generation) return this.current;
    const store = new Store(root, folder, header);
    const scanner = new Scanner(store);
    const repository = () => this.repository();
    return (this.current = { store, repository, scan: async (run) => scanner.scan(await repository(), run) });
  }

  private async create() {
    // A state folder inside the project must stay out of `git add` and `git clean`.
    if (stateFolderIn(this.root)) this.folder.write('../../.gitignore', '*\n');
    return writeHeader(this.folder, (await this.repository())?.algorithm ?? 'sha1');
  }

  /** Asks git again only when a repository has come or gone, or its settings have changed. */
  private async repository(): Promise<Repository | undefined> {
    const keyOf = (repository: Repository | undefined) => {
      const config = repository && statIfThere(join(repository.commonDir, 'config'));
      return `${nearestTop(this.root)} ${config && signatureOf(config)}`;
    };
    const { located } = this;
    if (located?.repository && located.key === keyOf(located.repository)) return located.repository;
    const repository = await repositoryOf(this.root);
    this.located = { key: keyOf(repository), repository };
    return repository;
  }

  async prune(store: Store, all: boolean): Promise<{ removed: number; freedBytes: number }> {
    const quotaBytes = await this.quotaBytes();
    this.folder.remove(ALLOWANCE_FILE);
    return prune(store, { quotaBytes, all });
  }

  /** Loading the settings takes longer than most operations do, so it waits until they are needed. */
  private async quotaBytes(): Promise<number> {
    const fromSettings = async () =>
      (await import('../settings/load')).loadProject(this.root).settings.limits.store_mb;
    return (this.quotaMb ?? (await fromSettings())) * 2 ** 20;
  }

  /** Once a day, and whenever a twentieth of the quota has been added. */
  private async pruneIfDue(store: Store): Promise<void> {
    if (store.blobs.written === 0) return;
    try {
      const allowance = this.folder.readJson<number>(ALLOWANCE_FILE) ?? (await this.quotaBytes()) / 20;
      const left = allowance - store.blobs.written;
      store.blobs.written = 0;
      if (left < 0 || Date.now() - store.header.pruned > DAY_MS) await this.prune(store, false);
      else this.folder.write(ALLOWANCE_FILE, String(left));
    } catch (error) {
      // The operation itself has succeeded, and the caller must hear so. `prune` reports what goes wrong here.
      if (codeOf(error) === undefined) throw error;
    }
  }
}

function explainFullDisk(error: unknown): never {
  if (!failedWith(error, ['ENOSPC', 'EDQUOT'])) throw error;
  throw new Fault(
    `The disk is full, and nothing was lost. Free some space, or run \`gatehouse checkpoint prune --all\`, then try again. (${messageOf(error)})`,
    { cause: error },
  );
}
