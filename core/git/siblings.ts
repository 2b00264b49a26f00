import { DENIED, signatureOf, statIfThere, unless } from './disk';
import { listFiles } from './files';
import { FIELD } from './index-file';
import { onDisk } from './names';
import { repositoryOf, type Repository } from './repository';
import { readStaging } from './staging';

/**
 * Starts watching the rest of the repository, when the root is a subfolder of one. The returned function names
 * the files there, relative to the repository's top, that have been written, removed or staged since.
 */
export async function watchSiblings(root: string): Promise<() => Promise<string[]>> {
  const repository = await repositoryOf(root);
  if (!repository?.prefix) return () => Promise.resolve([]);
  const before = await siblingsOf(repository);
  return async () => {
    const after = await siblingsOf(repository);
    const changed = [...before.keys()].filter((path) => before.get(path) !== after.get(path));
    return [...changed, ...[...after.keys()].filter((path) => !before.has(path))].sort();
  };
}

async function siblingsOf(repository: Repository): Promise<Map<string, string>> {
  const { top, prefix } = repository;
  const states = new Map<string, string>();
  for (const path of await listFiles(top, prefix.slice(0, -1))) {
    const stats = unless(DENIED, () => statIfThere(onDisk(top, path)));
    if (stats) states.set(path, signatureOf(stats));
  }
  const index = readStaging(repository)?.index;
  for (let entry = 0; index && entry < index.count; entry++) {
    const path = index.path(entry);
    if (path.startsWith(prefix)) continue;
    states.set(path, `${states.get(path)} ${index.hash(entry)} ${index.field(entry, FIELD.mode)}`);
  }
  return states;
}
