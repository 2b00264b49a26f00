import { matcherOf } from '../../change/globs';
import type { GuardContext } from '../context';
import { type GuardResult, NO_CHANGE_YET, resultOf } from '../result';

const VERBS = { added: 'is added', modified: 'is changed', deleted: 'is deleted' };

/** The change touches no path that the `review` setting covers. */
export function check({ change, settings }: GuardContext): GuardResult {
  if (!change) return NO_CHANGE_YET;
  const globs = settings.review.map((glob) => ({ glob, matches: matcherOf([glob]) }));
  const problems = change.files.flatMap((file) => {
    const { path, kind, addedLines, ignored } = file;
    const glob = ignored ? undefined : globs.find(({ matches }) => matches(file))?.glob;
    return glob
      ? { path, line: addedLines[0]?.line, message: `${VERBS[kind]}, and \`review\` covers ${glob}.` }
      : [];
  });
  return resultOf(problems, {
    review_path_changed: problems.length > 0,
    review_files_changed: problems.length,
  });
}
