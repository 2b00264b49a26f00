import picomatch from 'picomatch';
import { folded } from '../places';
import type { FileInChange } from './change';

/**
 * As in .gitignore, a folder covers what is in it, and a glob without a slash matches at any depth. That is
 * anywhere in the repository; a glob with a slash starts at the project's root.
 */
export function matcherOf(patterns: string[]): (file: Pick<FileInChange, 'path'>) => boolean {
  const bare = patterns.map((pattern) => folded(pattern).replace(/\/$/, ''));
  const matcher = (globs: string[]) =>
    picomatch(
      globs.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true, nonegate: true },
    );
  const fromRoot = matcher(
    bare.filter((glob) => glob.includes('/')).map((glob) => glob.replace(/^\.?\//, '')),
  );
  const anywhere = matcher(bare.filter((glob) => !glob.includes('/')).map((glob) => `**/${glob}`));
  return ({ path }) => fromRoot(folded(path)) || anywhere(folded(path).replace(/^(?:\.\.\/)+/, ''));
}
