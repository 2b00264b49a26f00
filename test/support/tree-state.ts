// The oracle for checkpoint tests. It shares no code with the store, and reads names as bytes.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readdirSync, readlinkSync } from 'node:fs';

/** Every name under the root but its `.git`, with its kind, mode and content. */
export function treeState(root) {
  const state = {};
  const visit = (path) => {
    const location = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
    const stats = lstatSync(location);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) state[path] = `link ${readlinkSync(location, 'latin1')}`;
    else if (stats.isFile())
      state[path] = `file ${mode} ${createHash('sha1').update(readFileSync(location)).digest('hex')}`;
    else if (!stats.isDirectory()) state[path] = 'special';
    else {
      state[path] = `folder ${mode}`;
      for (const name of readdirSync(location, 'latin1')) {
        if (path || name !== '.git') visit(path ? `${path}/${name}` : name);
      }
    }
  };
  visit('');
  return state;
}

/** Runs a shell script, stopping at its first failure. */
export function sh(cwd, script) {
  if (!script) return '';
  const env = {
    ...process.env,
    GIT_AUTHOR_NAME: 'Test User',
    GIT_AUTHOR_EMAIL: 'user@example.com',
    GIT_COMMITTER_NAME: 'Test User',
    GIT_COMMITTER_EMAIL: 'user@example.com',
    // Or each commit starts one more process.
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'maintenance.auto',
    GIT_CONFIG_VALUE_0: 'false',
  };
  return execFileSync('sh', ['-ec', script], { cwd, env, encoding: 'latin1', stdio: 'pipe' });
}

export function stagingState(root) {
  return sh(root, 'git ls-files --stage -v -z 2>/dev/null || true').split('\0');
}

export function refState(root) {
  return sh(root, '{ git for-each-ref; git symbolic-ref HEAD; git rev-parse HEAD; } 2>/dev/null || true');
}
