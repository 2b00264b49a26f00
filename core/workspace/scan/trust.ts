// Most files need no copy, because git already has their bytes. This finds those for which that is certain.
import { readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { FIELD, type IndexFile } from '../../git/index-file';
import { encodePath, splitPaths } from '../../git/names';
import type { Repository } from '../../git/repository';
import type { Staging } from '../../git/staging';
import { Objects } from '../store/objects';
import type { Store } from '../store/store';

export interface Trust {
  index: IndexFile;
  /** The plain entry that describes this very file, untouched since. */
  entryFor(path: string, stats: Stats): number | undefined;
  /** Those of the entries whose blob the base now holds, and is the file byte for byte. */
  confirmed: Promise<Uint8Array>;
}

/** Sets git to work at once, so that the caller can walk the tree meanwhile. */
export function trust(store: Store, base: string, repository: Repository, { index, stats }: Staging): Trust {
  const objects = new Objects(store.folder, repository.algorithm);
  const blobs = index.blobs(repository.prefix);
  const target = store.folder.path('bases', base, 'objects');
  const sizes = objects.retain(
    join(repository.commonDir, 'objects'),
    target,
    blobs.map((entry) => index.hash(entry)),
  );

  const plain = new Map<string, number>();
  for (const entry of blobs) {
    // An entry as new as the index itself may have been edited again within the clock's tick.
    const isRacy = index.time(entry, FIELD.ctime) >= (stats?.mtimeMs ?? 0);
    if (index.isPlain(entry) && !isRacy) plain.set(index.path(entry).slice(repository.prefix.length), entry);
  }
  const converted = convertedPaths(objects, store.root, [...plain.keys()]);

  const confirm = async () => {
    // Neither may still be running when the other's failure is reported.
    await Promise.allSettled([sizes, converted]);
    const confirmed = new Uint8Array(index.count);
    const sizeOf = await sizes;
    // A change of line endings, or an expanded `$Id$`, always changes the size.
    blobs.forEach((entry, at) => (confirmed[entry] = Number(sizeOf[at] === index.field(entry, FIELD.size))));
    for (const path of await converted)
      confirmed.fill(0, plain.get(path), (plain.get(path) ?? index.count) + 1);
    return confirmed;
  };
  return {
    index,
    entryFor(path, file) {
      const entry = plain.get(path);
      return entry !== undefined && index.matches(entry, file) ? entry : undefined;
    },
    // Whatever git cannot vouch for is stored raw.
    confirmed: confirm().catch(() => new Uint8Array(index.count)),
  };
}

/** A filter or an encoding may change the bytes and keep the size. `check-attr` runs neither. */
async function convertedPaths(objects: Objects, root: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const input = encodePath(`${paths.join('\0')}\0`);
  const output = await objects.through(
    ['check-attr', '--all', '--stdin', '-z'],
    { cwd: root },
    input,
    (file) => readFileSync(file),
  );
  if (!output.includes('\0filter\0') && !output.includes('\0working-tree-encoding\0')) return [];
  const fields = splitPaths(output);
  return fields.filter(
    (_, at) =>
      at % 3 === 0 &&
      /^(filter|working-tree-encoding)$/.test(fields[at + 1] ?? '') &&
      fields[at + 2] !== 'unset',
  );
}
