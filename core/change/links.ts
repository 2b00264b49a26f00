import { posix } from 'node:path';
import type { Side } from './change';

const MOST_LINKS = 40;

/** Where a path leads on one side of a change, with its links followed. */
export async function followLinks(side: Side, path: string, followed = 0): Promise<string> {
  const names = posix.normalize(path).split('/');
  for (let count = 1; count <= names.length && followed < MOST_LINKS; count++) {
    const link = names.slice(0, count).join('/');
    if ((await side.version(link))?.type !== 'symlink') continue;
    const target = await side.read(link);
    if (posix.isAbsolute(target)) return posix.join(target, ...names.slice(count));
    return followLinks(side, posix.join(posix.dirname(link), target, ...names.slice(count)), followed + 1);
  }
  return names.join('/');
}
