// Puts a change on a new branch as one commit. The tree, the index and HEAD are left alone.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../faults';
import { runGit } from '../git/command';
import { convertedTo } from '../git/line-ends';
import { listPaths } from '../git/listings';
import { encodePath } from '../git/names';
import { withScratch } from '../scratch';
import { listText } from '../text';
import { gitModeOf, type FileChange, type FileVersion, type Workspace } from '../workspace/types';
import { isCode } from './role';

type Git = (args: string[], input?: Buffer | string) => Promise<string>;

/** With the author that the user's own `git commit` would name. */
function gitIn(cwd: string, more: Record<string, string> = {}): Git {
  const author = Object.entries(process.env).filter(([name]) => /^GIT_(AUTHOR|COMMITTER)_/.test(name));
  const env = { ...(Object.fromEntries(author) as Record<string, string>), ...more };
  return async (args, input) => (await runGit(args, { cwd, env, input })).toString().trim();
}

/** Throws a Fault unless a commit can be made on a new branch of this name. */
export async function checkBranch(root: string, name: string): Promise<void> {
  const git = gitIn(root);
  const works = (...args: string[]) =>
    git(args).then(
      () => true,
      () => false,
    );
  if (!(await works('rev-parse', '--git-dir')))
    throw new Fault(`--branch needs a git repository, and ${root} is in none.`);
  if (name.startsWith('-') || name === 'HEAD' || !(await works('check-ref-format', `refs/heads/${name}`)))
    throw new Fault(`Git does not allow \`${name}\` as the name of a branch.`);
  const branches = (await git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n');
  const taken = branches.find((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  if (taken) throw new Fault(`There is a branch \`${taken}\` already. Choose another name.`);
  if (!(await works('var', 'GIT_AUTHOR_IDENT')))
    throw new Fault('Git does not know who you are. Set `user.name` and `user.email` with `git config`.');
}

/** The commit at the tip of this branch, if its message has this line. */
export async function tipWith(root: string, name: string, line: string): Promise<string | undefined> {
  const shown = await gitIn(root)([
    'for-each-ref',
    '--format=%(objectname)%0a%(contents)',
    `refs/heads/${name}`,
  ]);
  const [commit, ...message] = shown.split('\n');
  return message.includes(line) ? commit : undefined;
}

class Committer {
  /** Files in which the change could not be told apart from uncommitted work, so that the commit holds both. */
  readonly withUncommitted: string[] = [];
  readonly git: Git;

  constructor(
    private readonly workspace: Workspace,
    private readonly scratch: string,
  ) {
    this.git = gitIn(workspace.root, { GIT_INDEX_FILE: join(scratch, 'index') });
  }

  /** As `git add` would store it, filters included. That leaves the line ends of a file committed with CRLF. */
  private async blob(path: string, version: FileVersion, committed?: string): Promise<string> {
    const bytes = await this.workspace.content(version);
    const store = (as: string) => this.git(['hash-object', '-w', '--stdin', as], bytes);
    if (version.type === 'symlink') return store('--no-filters');
    const hash = await store(`--path=${path}`);
    const keepsCrlf = committed && convertedTo(hash, bytes) && (await this.read(committed)).includes('\r\n');
    return keepsCrlf ? store('--no-filters') : hash;
  }

  private read(blob: string): Promise<Buffer> {
    return runGit(['cat-file', 'blob', blob], { cwd: this.workspace.root });
  }

  /** The committed blob with the difference between the other two, if that applies cleanly. */
  private async merged(
    blobs: [committed: string, before: string, after: string],
  ): Promise<string | undefined> {
    const cwd = this.workspace.root;
    const files = blobs.map((_, at) => join(this.scratch, String(at)));
    for (const [at, blob] of blobs.entries())
      writeFileSync(join(this.scratch, String(at)), await this.read(blob));
    const bytes = await runGit(['merge-file', '-p', ...files], { cwd }).catch(() => undefined);
    return bytes && this.git(['hash-object', '-w', '--stdin', '--no-filters'], bytes);
  }

  /** The file's line for `update-index`. */
  async entry({ path, before, after }: FileChange, parent: string | undefined): Promise<string> {
    const listed = parent ? await this.git(['--literal-pathspecs', 'ls-tree', parent, '--', path]) : '';
    const [, mode, committed] = /^(\d+) blob (\w+)/.exec(listed) ?? [];
    if (!after) return committed ? `0 ${committed}\t${path}\0` : '';
    const old = before && (await this.blob(path, before, committed));
    const now = await this.blob(path, after, committed);
    const alone = old === committed ? now : committed && old && (await this.merged([committed, old, now]));
    if (!alone) this.withUncommitted.push(path);
    const sameMode = mode && before && gitModeOf(before) === gitModeOf(after);
    return `${sameMode ? mode : gitModeOf(after)} ${alone ?? now}\t${path}\0`;
  }
}

async function uncommittedCode(cwd: string): Promise<string[]> {
  const status = ['--no-optional-locks', 'status', '--porcelain', '-z', '-uall', '--no-renames'];
  const entries = await listPaths(status, { cwd }).catch(() => []);
  return entries.map((entry) => entry.slice(3)).filter(isCode);
}

/** The commit's parent is the one that was checked out at `from`. It holds the change, and no uncommitted work. */
export async function commitOnBranch(
  workspace: Workspace,
  { from, to }: { from: string; to: string },
  { name, message, warn }: { name: string; message: string; warn: (message: string) => Promise<void> },
): Promise<{ name: string; commit: string }> {
  await checkBranch(workspace.root, name);
  return withScratch(async (scratch) => {
    const committer = new Committer(workspace, scratch);
    const { git, withUncommitted } = committer;
    const { commit: parent } = await workspace.head(from);
    await git(['read-tree', parent ?? '--empty']);
    const submodules = (await git(['ls-files', '-sz']))
      .split('\0')
      .flatMap((line) => /^160000 [^\t]+\t(.*)/s.exec(line)?.[1] ?? []);
    let entries = '';
    const changes = await workspace.changes(from, to);
    const added = changes.flatMap(({ path, before, ignored }) => (before || ignored ? [] : path));
    const newlyIgnored = await workspace.ignored(to, added);
    for (const file of changes) {
      const inside = submodules.find((path) => file.path.startsWith(`${path}/`));
      if (inside)
        throw new Fault(`The change reaches into the submodule ${inside}, which one commit cannot hold.`);
      if (!file.ignored && !newlyIgnored.has(file.path)) entries += await committer.entry(file, parent);
    }
    await git(['update-index', '-z', '--index-info'], encodePath(entries));
    const commit = await git(
      ['commit-tree', await git(['write-tree']), ...(parent ? ['-p', parent] : [])],
      message,
    );
    // The empty old value makes git refuse a branch that has appeared meanwhile.
    await git(['update-ref', '-m', 'gatehouse', `refs/heads/${name}`, commit, '']);
    if (newlyIgnored.size > 0)
      await warn(
        `The change has git ignore ${listText([...newlyIgnored])}, which the branch therefore lacks.`,
      );
    if (withUncommitted.length > 0)
      await warn(
        `The change builds on your uncommitted work in ${listText(withUncommitted)}, so the commit holds that too.`,
      );
    const uncommitted = await uncommittedCode(workspace.root);
    const installed = await workspace.installed(to, uncommitted);
    const missing = uncommitted.filter(
      (path) => !installed.has(path) && !changes.some((file) => file.path === path),
    );
    if (missing.length > 0)
      await warn(
        `The change was judged beside your uncommitted work in ${listText(missing)}, which the branch lacks.`,
      );
    return { name, commit };
  });
}
