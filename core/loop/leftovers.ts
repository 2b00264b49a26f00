// What stays behind in the tree without being part of a patch.
import { isTestOutput } from '../testing/paths';
import type { FileChange, Restored } from '../workspace/types';

const BYTECODE = /\.py[co]$/;

/** Something that running the tests wrote. A file that was there already may be source in a folder like `coverage/`. */
export function isLeftover({ path, before, ignored }: FileChange): boolean {
  return isTestOutput(path) && (!before || ignored || BYTECODE.test(path));
}

/** What a restore could not put back, each with what to do about it. */
export function shortfallsOf(checkpoint: string, { unsaved, left, staging }: Restored): string[] {
  const restore = `gatehouse checkpoint restore ${checkpoint}`;
  const uncovered = left.filter((path) => !isTestOutput(path));
  return [
    unsaved.length > 0 &&
      `Not restored, because an editor holds unsaved changes: ${unsaved.join(', ')}. Save or revert them, then run \`${restore} PATH\`.`,
    staging === 'locked' &&
      `The staging area was not restored, because git's index.lock is in the way. Remove it, then run \`${restore}\`.`,
    uncovered.length > 0 &&
      `New, and left in the tree because checkpoints do not cover it: ${uncovered.join(', ')}.`,
  ].filter((message) => message !== false);
}
