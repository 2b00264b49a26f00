// Reads git's own files directly, since starting git would slow every hook.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { namesIn, readIfThere, statIfThere } from '../disk';
import { realPathOf } from '../places';

const lineIn = (file: string) => readIfThere(file)?.toString().split(/\r?\n/, 1)[0];

/** A file or folder among git's own for this worktree. */
export function gitFile(top: string, name: string): string {
  const mark = join(top, '.git');
  const link = statIfThere(mark)?.isFile() ? lineIn(mark)?.replace(/^gitdir: /, '') : undefined;
  return resolve(top, link ?? mark, name);
}

/** The other side of a merge that has stopped at a conflict. */
export function mergingIn(top: string): string | undefined {
  return lineIn(gitFile(top, 'MERGE_HEAD'));
}

/** This top, and those of the repository's other worktrees. */
export function worktreesOf(top: string): string[] {
  const common = gitFile(top, lineIn(gitFile(top, 'commondir')) ?? '');
  const linked = namesIn(join(common, 'worktrees')).flatMap((name) => {
    const folder = join(common, 'worktrees', name);
    const mark = lineIn(join(folder, 'gitdir'));
    return mark ? resolve(folder, mark) : [];
  });
  const marks = [...(basename(common) === '.git' ? [common] : []), ...linked].filter(existsSync);
  return [...new Set([top, ...marks.map((mark) => realPathOf(dirname(mark)))])];
}
