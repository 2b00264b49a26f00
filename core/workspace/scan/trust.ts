// Most files need no copy, because git already has their bytes. This finds those for which that is certain.
import { readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { FIELD, type IndexFile } from '../../git/index-file';
import { splitPaths } from '../../git/names';
import type { Repository } from '../../git/repository';
import type { Staging } from '../../git/staging';
import { Objects } from '../store/objects';
import type { Store } from '../store/store';

export interface Trust {
  index: IndexFile;
  prefix: string;
  /** The plain entry that describes this very file, untouched since. */
  entryFor(path: string, stats: Stats): number | undefined;
  /** Those of the entries whose blob the base now holds, and is the file byte for byte. */
  confirmed: Promise<Uint8Array>;
}

/** Sets git to work at once, so that the caller can walk the tree meanwhile. */
export function trust(store: Store, base: string, repository: Repository, { index, stats }: Staging): Trust {
  const { prefix } = repository;
  const objects = new Objects(store.folder, repository.algorithm);
  const blobs = index.blobs(prefix);
  const hashes = blobs.map((entry) => index.hash(entry));
  const sizes = objects.retain(
    join(repository.commonDir, 'objects'),
    store.folder.path('bases', base, 'objects'),
    hashes,
  );
  const plain = blobs.filter((entry) => index.isPlain(entry));
  const converted = convertedPaths(objects, repository.top, index.names(plain));

  const confirm = async () => {
    // Neither may still be running when the other's failure is reported.
    await Promise.allSettled([sizes, converted]);
    const confirmed = new Uint8Array(index.count);
    const sizeOf = await sizes;
    // A change of line endings, or an expanded `$Id$`, always changes the size.
    blobs.forEach((entry, at) => (confirmed[entry] = Number(sizeOf[at] === index.field(entry, FIELD.size))));
    for (const entry of (await converted).flatMap((path) => index.find(path) ?? [])) confirmed[entry] = 0;
    return confirmed;
  };
  let next = 0;
  return {
    index,
    prefix,
    entryFor(path, file) {
      // The walk goes in the index's order, so the entry after the last is nearly always the one.
      const entry =
        next < index.count && index.isNamed(next, prefix + path) ? next : index.find(prefix + path);
      if (entry === undefined) return undefined;
      next = entry + 1;
      // An entry as new as the index itself may have been edited again within the clock's tick.
      const isRacy = file.ctimeMs >= (stats?.mtimeMs ?? 0);
      return index.isPlain(entry) && !isRacy && index.matches(entry, file) ? entry : undefined;
    },
    // Whatever git cannot vouch for is stored raw.
    confirmed: confirm().catch(() => new Uint8Array(index.count)),
  };
}

/** A filter or an encoding may change the bytes and keep the size. `check-attr` runs neither. */
async function convertedPaths(objects: Objects, top: string, input: Buffer): Promise<string[]> {
  if (input.length === 0) return [];
  const output = await objects.through(
    ['check-attr', '--all', '--stdin', '-z'],
    { cwd: top },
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
