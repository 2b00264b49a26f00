import { posix } from 'node:path';
import type { Change, FileInChange } from '../change/change';
import { isCode } from '../change/role';
import { namesOf } from '../testing/names';
import type { Failure } from '../testing/types';

/** A program that gave no totals may have stopped before it tested an edit of code, a header or its own tests. */
function mayHide({ test, locations, program }: Failure, { path, role, before }: FileInChange): boolean {
  if (!before || program?.hasEnded !== false) return false;
  const isOwn = posix.parse(path).name.includes(test) || locations.some(({ file }) => file === path);
  const isCompiled = isCode(path) || /\.(?:[ch]xx|hh|in[cl]|mm?|cu|s|f\d*)$/i.test(path);
  return isCompiled && (role === 'source' || isOwn || /\.h\w*$/.test(path));
}

export function stoppedDoubt({ files }: Change, old: Failure[]): string | undefined {
  const stopped = old.filter((failure) => files.some((file) => mayHide(failure, file)));
  return stopped.length > 0
    ? `An old failure may keep the rest of ${namesOf(stopped)} from running.`
    : undefined;
}
