// A folder that is no project, such as a home folder, is refused before it can fill the disk or the memory.
import { statfsSync } from 'node:fs';
import { Fault } from '../../faults';
import type { Store } from '../store/store';

const MOST_FILES = 2_000_000;
const MOST_QUOTAS = 10;
/** Less than this is not worth loading the settings for. */
const ALWAYS_ALLOWED_BYTES = 64 << 20;
const ADVICE = 'Run Gatehouse in the folder of one project, and name folders of data in .gitignore.';

export class TooLarge extends Fault {}

export function checkFileCount(count: number): void {
  if (count > MOST_FILES) throw new TooLarge(`A checkpoint holds at most 2,000,000 files. ${ADVICE}`);
}

/** For the files that git does not have, and that a new base must therefore copy. */
export async function checkCopySize(store: Store, bytes: number): Promise<void> {
  if (bytes <= ALWAYS_ALLOWED_BYTES) return;
  const { bavail, bsize } = statfsSync(store.folder.path());
  const needs = `A checkpoint of ${store.root} would copy ${Math.ceil(bytes / 2 ** 20)} MB`;
  if (bytes > bavail * bsize)
    throw new TooLarge(`${needs}, and ${store.folder.path()} has less room. ${ADVICE}`);
  if (bytes > MOST_QUOTAS * (await store.quotaBytes())) {
    throw new TooLarge(
      `${needs}, over ${MOST_QUOTAS} times \`limits.store_mb\`. ${ADVICE} Or raise that limit.`,
    );
  }
}
