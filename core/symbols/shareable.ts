import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ABSENT, DENIED, unless } from '../git/disk';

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

/** A file's text if a Cog may see it. The caller has made sure that it is not ignored, by `listFiles`. */
export async function readShareable(root: string, path: string): Promise<string | undefined> {
  // Passwords in these have no shape to know them by, and a project may have forgotten to ignore them.
  if (/(?:^|\/)(?:\.env(?:\.(?!example$|sample$|template$)[^/]+)?|\.netrc|\.pgpass)$/.test(path))
    return undefined;
  const text = readSource(root, path);
  if (text === undefined) return undefined;
  // Git still lists a tracked file after its folder was swapped for a link to somewhere else.
  if (realpathSync(join(root, path)) !== join(realpathSync(root), path)) return undefined;
  const { findSecrets } = await import('../secrets/scan');
  return (await findSecrets(text)).length === 0 ? text : undefined;
}
