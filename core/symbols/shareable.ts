import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ABSENT, DENIED, unless } from '../disk';
import { isSecretFile } from '../secrets/secret-file';

export const MAX_SOURCE_MB = 2;

/** A text file's content. Undefined for one that is gone, unreadable, huge, binary or a symlink. */
export function readSource(root: string, path: string): string | undefined {
  const bytes = unless([...ABSENT, ...DENIED], () => {
    const stats = lstatSync(join(root, path));
    return stats.isFile() && stats.size <= MAX_SOURCE_MB * 2 ** 20
      ? readFileSync(join(root, path))
      : undefined;
  });
  return bytes === undefined || bytes.includes(0) ? undefined : new TextDecoder().decode(bytes);
}

/**
 * A file's text if a Cog may see it, once a redactor has been over it. The caller has made sure that it is not
 * ignored, by `listFiles`.
 */
export function readShareable(root: string, path: string): string | undefined {
  // A project may have forgotten to ignore these.
  const text = isSecretFile(path) ? undefined : readSource(root, path);
  if (text === undefined) return undefined;
  // Git still lists a tracked file after its folder was swapped for a link to somewhere else.
  return realpathSync(join(root, path)) === join(realpathSync(root), path) ? text : undefined;
}
