import type { Repository } from '../../git/repository';
import type { Store } from '../store/store';
import type { Tree } from '../store/tree';

/** What an operation has while it holds the lock. */
export interface Session {
  store: Store;
  repository(): Promise<Repository | undefined>;
  scan(run?: string): Promise<Tree>;
}
