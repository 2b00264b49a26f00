import { runGit } from '../../git/command';
import { splitPaths } from '../../git/names';
import { YOUNG, type Base } from '../store/base';
import { Objects } from '../store/objects';
import type { Store } from '../store/store';
import type { Coverage } from './coverage';

/** Below this, a look at every file takes less time than starting git. */
const FEW_FILES = 1500;

/**
 * The files of the base that may have changed since it was made. Git looks at them several times as fast as Node
 * can, on all cores. Not on Windows, where git does not see the change time, and would miss an edit that keeps a
 * file's size and modification time.
 */
export async function suspectsOf(store: Store, base: Base, coverage: Coverage): Promise<string[]> {
  if (base.index.count < FEW_FILES || process.platform === 'win32') return statAll(base, coverage);
  const { env } = new Objects(store.folder, store.header.algorithm).call();
  const place = { GIT_WORK_TREE: store.root, GIT_INDEX_FILE: store.folder.path('bases', base.id, 'index') };
  const args = ['diff-files', '--name-only', '--no-renames', '--ignore-submodules', '-z'];
  return runGit(args, { cwd: store.root, env: { ...env, ...place } }).then(
    (output) => [...splitPaths(output), ...base.entriesWith(YOUNG).map((entry) => base.index.path(entry))],
    () => statAll(base, coverage),
  );
}

function statAll(base: Base, coverage: Coverage): string[] {
  const paths = [];
  for (let entry = 0; entry < base.index.count; entry++) {
    const path = base.index.path(entry);
    const stats = coverage.stat(path);
    if (typeof stats !== 'object' || !base.describes(entry, stats)) paths.push(path);
  }
  return paths;
}
