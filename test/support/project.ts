import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';

export function writeFiles(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content as string | Uint8Array);
  }
}

/** A folder that is removed when the test ends. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gatehouse-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

/** A project with a state folder of its own: a repository with the files committed, unless `git` is false. */
export function project(files = {}, { git: withGit = true } = {}) {
  const root = tempFolder(files);
  const home = tempFolder();
  vi.stubEnv('GATEHOUSE_HOME', home);
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  if (withGit) {
    git('init', '-q', '-b', 'main');
    git('config', 'user.name', 'Test User');
    git('config', 'user.email', 'user@example.com');
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
  }
  return {
    root,
    home,
    git,
    write: (more) => writeFiles(root, more),
    read: (path) => readFileSync(join(root, path), 'utf8'),
  };
}
