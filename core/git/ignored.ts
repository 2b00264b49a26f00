import { runGit } from './command';
import { splitPaths } from './names';

/** What git ignores, from `cwd`. A whole folder is one entry, with a final slash. Outside a repository, nothing. */
export function listIgnored(cwd: string, ...pathspecs: string[]): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', ...pathspecs];
  return runGit(args, { cwd }).then(splitPaths, () => []);
}
