import { join } from 'node:path';
import pLimit from 'p-limit';
import { Fault, codeOf, messageOf } from '../faults';
import { failedWith, signatureOf, statIfThere } from '../disk';
import { nearestTop, repositoryOf, type Repository } from '../git/repository';
import { stateFolderIn } from '../git/state-folder';
import { needsRecovery, recover } from './writing/recover';
import { withLock } from './lock';
import { Scanner } from './scan/scanner';
import type { StoreFolder } from './store/folder';
import { prune, pruneIfDue } from './store/prune';
import { FORMAT, Store, readHeader, writeHeader } from './store/store';
import type { Session } from './writing/transact';

const FULL_DISK = ['ENOSPC', 'EDQUOT'];

/** Runs operations on a project's store one at a time, across processes, and caches what they read. */
export class Sessions {
  private readonly inTurn = pLimit(1);
  private current?: Session;
  private located?: { key: string; repository: Repository | undefined };

  constructor(
    private readonly root: string,
    private readonly folder: StoreFolder,
    private readonly quotaMb: number | undefined,
  ) {}

  run<T>(work: (session: Session) => T | Promise<T>): Promise<T> {
    return this.inTurn(() => this.locked(work)).catch(explainFullDisk);
  }

  /**
   * For work that only reads what is stored, which never changes. It is tried without the lock, and again under it
   * if a prune has taken something away meanwhile.
   */
  async read<T>(work: (store: Store) => T, otherwise: (store: Store) => T | Promise<T> = work): Promise<T> {
    try {
      const read = await this.inTurn(() => this.current && { value: work(this.current.store) });
      if (read) return read.value;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    }
    return this.run(({ store }) => otherwise(store));
  }

  private locked<T>(work: (session: Session) => T | Promise<T>): Promise<T> {
    return withLock(this.folder.path('locks'), async () => {
      const session = await this.session();
      if (needsRecovery(this.folder)) await recover(session.store, { wasCutShort: true });
      return thenPrune(session, work);
    });
  }

  private async session(): Promise<Session> {
    const { folder, root } = this;
    folder.clearDrafts();
    const found = readHeader(folder) ?? (await this.create());
    const header = found.format < FORMAT ? writeHeader(folder, found.algorithm) : found;
    if (this.current?.store.header.generation === header.generation) return this.current;
    const store = new Store(root, folder, header, () => this.quotaBytes());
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
  async repository(): Promise<Repository | undefined> {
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

  /** Loading the settings takes longer than most operations do, so it waits until they are needed. */
  private async quotaBytes(): Promise<number> {
    const fromSettings = async () =>
      (await import('../settings/load')).loadProject(this.root).settings.limits.store_mb;
    return (this.quotaMb ?? (await fromSettings())) * 2 ** 20;
  }
}

async function thenPrune<T>(session: Session, work: (session: Session) => T | Promise<T>): Promise<T> {
  let result: T;
  try {
    result = await work(session);
  } catch (error) {
    // Frees what the failed operation copied.
    if (failedWith(error, FULL_DISK)) await prune(session.store, 'none');
    throw error;
  }
  await pruneIfDue(session.store).catch((error: unknown) => {
    // The operation itself has succeeded, and the caller must hear so. `checkpoint prune` reports what fails here.
    if (codeOf(error) === undefined) throw error;
  });
  return result;
}

function explainFullDisk(error: unknown): never {
  if (!failedWith(error, FULL_DISK)) throw error;
  throw new Fault(
    `The disk is full, and nothing was lost. Free some space, or run \`gatehouse checkpoint prune --all\`, then try again. (${messageOf(error)})`,
    { cause: error },
  );
}
