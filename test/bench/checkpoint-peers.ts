// The git commands that four other tools run for a checkpoint, without the tools' own overhead. Where a tool has
// a slower and a quicker way, this is the quicker.
import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function gitIn(cwd, env = {}) {
  const identity = {
    GIT_AUTHOR_NAME: 'b',
    GIT_AUTHOR_EMAIL: 'b@example.com',
    GIT_COMMITTER_NAME: 'b',
    GIT_COMMITTER_EMAIL: 'b@example.com',
  };
  const options = { cwd, env: { ...process.env, ...identity, ...env }, maxBuffer: 1 << 30 };
  return (command, input = '') =>
    new Promise<string>((resolve, reject) => {
      const args = ['-c', 'gc.auto=0', ...(Array.isArray(command) ? command : command.split(' '))];
      const child = execFile('git', args, options, (error, output) =>
        error && !command.includes('check-ignore') ? reject(error) : resolve(output.replace(/\n$/, '')),
      );
      child.stdin.on('error', () => undefined).end(input);
    });
}

const names = (output) => output.split('\0').filter(Boolean);

/** A private index that starts as a copy of the user's, over the user's objects, and `write-tree`. */
function opencode(root, store) {
  const [user, git] = [gitIn(root), gitIn(root, { GIT_DIR: store, GIT_WORK_TREE: root })];
  const add = async () => {
    const lists = await Promise.all([
      git('diff-files --name-only -z -- .'),
      git('ls-files --others --exclude-standard -z -- .'),
    ]);
    if (!lists.join('')) return;
    await user('check-ignore --no-index --stdin -z', lists.join(''));
    await git('add --all --sparse --pathspec-from-file=- --pathspec-file-nul', lists.join(''));
  };
  return {
    async snapshot() {
      if (!existsSync(store)) {
        await git('init -q');
        writeFileSync(join(store, 'objects/info/alternates'), join(root, '.git/objects'));
        copyFileSync(join(root, '.git/index'), join(store, 'index'));
        const { mtime } = statSync(join(root, '.git/index'));
        utimesSync(join(store, 'index'), mtime, mtime);
      }
      await add();
      return git('write-tree');
    },
    async restore(tree) {
      await add();
      await git(['checkout', tree, '--', ...names(await git(`diff --cached --name-only -z ${tree} -- .`))]);
    },
  };
}

/** A commit made through a temporary index, to which only what `status` names is added. */
function codex(root, store) {
  const [user, git] = [gitIn(root), gitIn(root, { GIT_INDEX_FILE: join(store, 'index') })];
  const status = () => user('status --porcelain -z --untracked-files=all');
  return {
    async snapshot() {
      rmSync(store, { recursive: true, force: true });
      mkdirSync(store);
      const changed = names(await status()).map((line) => line.slice(3));
      await git('read-tree HEAD');
      if (changed.length > 0) await git(['add', '--all', '--', ...changed]);
      return git(`commit-tree ${await git('write-tree')} -p HEAD -m snapshot`);
    },
    async restore(commit) {
      await status();
      await user(`restore --source ${commit} --worktree -- .`);
    },
  };
}

/** `stash create`, and a list of untracked files for a third parent. A restore saves the present first. */
function cline(root) {
  const git = gitIn(root);
  const snapshot = async () => {
    const stash = await git('stash create');
    await git('ls-files --others --exclude-standard -z');
    return stash;
  };
  return {
    snapshot,
    async restore(stash) {
      await snapshot();
      await git('reset -q --hard HEAD');
      await git('clean -qfd');
      if (stash) await git(`stash apply -q ${stash}`);
    },
  };
}

/** A second repository over the same work tree. */
function roo(root, store) {
  const git = gitIn(root, { GIT_DIR: store, GIT_WORK_TREE: root });
  return {
    async snapshot() {
      if (!existsSync(store)) await git('init -q');
      await git('add . --ignore-errors');
      await git('commit -q --allow-empty -m snapshot');
      return git('rev-parse HEAD');
    },
    async restore(commit) {
      await git('clean -qfdf');
      await git(`reset -q --hard ${commit}`);
    },
  };
}

export const PEERS = { opencode, Codex: codex, Cline: cline, 'Roo Code': roo };
