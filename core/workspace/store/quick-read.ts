import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { ABSENT, readIfThere, statIfThere, unless } from '../../git/disk';
import { packedBlob } from '../../git/pack';
import { IN_MEMORY_BYTES, algorithmOf, hashOf } from './hash';

/** A small blob from one of these object folders, with its hash checked. Undefined leaves it to git. */
export function quickRead(sources: string[], hash: string): Buffer | undefined {
  try {
    for (const source of sources) {
      const bytes = looseBlob(source, hash) ?? blobInPacks(join(source, 'pack'), hash);
      if (bytes && hashOf(bytes, algorithmOf(hash)) === hash) return bytes;
    }
  } catch {
    // Git may still read what is odd or damaged, and otherwise says what is wrong with it.
  }
  return undefined;
}

function looseBlob(source: string, hash: string): Buffer | undefined {
  const file = join(source, hash.slice(0, 2), hash.slice(2));
  const packed = (statIfThere(file)?.size ?? Infinity) <= IN_MEMORY_BYTES ? readIfThere(file) : undefined;
  const object = packed && inflateSync(packed, { maxOutputLength: IN_MEMORY_BYTES });
  return object?.subarray(object.indexOf(0) + 1);
}

function blobInPacks(folder: string, hash: string): Buffer | undefined {
  for (const name of unless(ABSENT, () => readdirSync(folder)) ?? []) {
    if (!name.endsWith('.idx')) continue;
    const bytes = packedBlob(join(folder, name.slice(0, -'.idx'.length)), hash, IN_MEMORY_BYTES);
    if (bytes) return bytes;
  }
  return undefined;
}
