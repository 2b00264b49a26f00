// What stays behind in the tree without being part of a patch.
import { posix } from 'node:path';
import { isTestOutput } from '../testing/paths';
import type { FileChange, Restored, Workspace } from '../workspace/types';

const BYTECODE = /\.py[co]$/;
/** Not `.js`, which coverage reports come with. */
const SOURCE = /\.(py|[cm]?tsx?|jsx|go|rs|java|kt|rb|cs|php|swift|c|cc|cpp|h)$/;

/** Something that running the tests wrote. A file that was there already may be source in a folder like `coverage/`. */
export function isLeftover({ path, before, ignored }: FileChange): boolean {
  return isTestOutput(path) && (!before || ignored || BYTECODE.test(path));
}

const kindOf = (path: string) => `${path.split('/', 1)[0]}/*${posix.extname(path)}`;

/** The leftovers among these changes. A new file in `coverage/` is source if it is code, or the project has its like. */
export async function leftoversIn(
  workspace: Workspace,
  start: string,
  changes: FileChange[],
): Promise<string[]> {
  const suspects = changes.filter(isLeftover);
  const onlyByTopFolder = ({ path, ignored }: FileChange) => !ignored && !isTestOutput(`src/${path}`);
  const known = new Set(suspects.some(onlyByTopFolder) ? (await workspace.files(start)).map(kindOf) : []);
  return suspects
    .filter(
      (change) => !onlyByTopFolder(change) || !(SOURCE.test(change.path) || known.has(kindOf(change.path))),
    )
    .map(({ path }) => path);
}

/** What a restore could not put back, each with what to do about it. */
export function shortfallsOf(checkpoint: string, { unsaved, left, gone, staging }: Restored): string[] {
  const restore = `gatehouse checkpoint restore ${checkpoint}`;
  const uncovered = left.filter((path) => !isTestOutput(path));
  const lost = gone.filter((path) => !isTestOutput(path));
  return [
    unsaved.length > 0 &&
      `Not restored, because an editor holds unsaved changes: ${unsaved.join(', ')}. Save or revert them, then run \`${restore} PATH\`.`,
    staging === 'locked' &&
      `The staging area was not restored, because git's index.lock is in the way. Remove it, then run \`${restore}\`.`,
    uncovered.length > 0 &&
      `New, and left in the tree because checkpoints do not cover it: ${uncovered.join(', ')}.`,
    lost.length > 0 && `Gone, and not brought back because checkpoints do not cover it: ${lost.join(', ')}.`,
  ].filter((message) => message !== false);
}
