// Asks git for lists of files.
import { type GitCall, runGit } from './command';
import { splitPaths } from './names';

/** For a command that ends each path with a zero byte. */
export async function listPaths(args: string[], call: GitCall): Promise<string[]> {
  return splitPaths(await runGit(args, call));
}

/** What git ignores, from `cwd`. A whole folder is one entry, with a final slash. Outside a repository, nothing. */
export function listIgnored(cwd: string, ...pathspecs: string[]): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', ...pathspecs];
  return listPaths(args, { cwd }).catch(() => []);
}

/** Whether git tracks any file in a folder. Outside a repository, nothing is tracked. */
export async function holdsTracked(top: string, folder: string): Promise<boolean> {
  const args = ['--literal-pathspecs', 'ls-files', '--', folder];
  return (await runGit(args, { cwd: top }).catch(() => '')).length > 0;
}

/** The files that differ between two commits, which come last among the arguments. */
export function listChanged(cwd: string, ...args: string[]): Promise<string[]> {
  return listPaths(['diff-tree', '-r', '-z', '--name-only', '--no-renames', ...args], { cwd });
}

/** The files under `cwd` that a branch has changed since it parted from HEAD. None if the branch is gone. */
export async function unmergedFiles(cwd: string, branch: string): Promise<string[]> {
  const base = await runGit(['merge-base', 'HEAD', branch], { cwd }).then(String, () => '');
  return base ? listChanged(cwd, '--relative', base.trim(), branch) : [];
}
