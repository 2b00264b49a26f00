// The project that the soaks of whole runs work on: one wrong number, a shell test, and work of the user's.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/built';

export const RIGHT = 42;
export const reply = (value) => `value.txt\n<<<<<<< SEARCH\n0\n=======\n${value}\n>>>>>>> REPLACE\n`;

/** Starts the built CLI with `--json`. `ended` gives its exit code, its events and what it said on stderr. */
export function start(cwd, ...args) {
  const command = [CLI, ...args, '--json'];
  let child;
  const ended = new Promise<any>((done) => {
    child = execFile(process.execPath, command, { cwd, maxBuffer: Infinity }, (_, stdout, stderr) => {
      const events = stdout
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      done({ exitCode: child.exitCode, events, stderr });
    });
  });
  return { child, ended };
}

export function runProject(folder, settings, { pause = 0 } = {}) {
  const root = join(folder, 'project');
  mkdirSync(root, { recursive: true });
  process.env.GATEHOUSE_HOME = join(folder, 'home');
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
  const write = (path, text) => writeFileSync(join(root, path), text);
  const read = (path) => readFileSync(join(root, path), 'utf8');
  write('value.txt', '0\n');
  write(
    'check.sh',
    `sleep ${pause}\n[ "$(cat value.txt)" = ${RIGHT} ] && exit 0\necho "FAIL: expected ${RIGHT}, got $(cat value.txt)"\nexit 1\n`,
  );
  write('gatehouse.yaml', JSON.stringify({ test: 'sh check.sh', ...settings }));
  git('init', '-q');
  git('add', '-A');
  git('-c', 'user.name=Test User', '-c', 'user.email=user@example.com', 'commit', '-qm', 'Start');
  write('staged.txt', 'staged');
  git('add', 'staged.txt');
  write('draft.txt', 'untracked');
  const state = () => git('status', '--porcelain') + read('staged.txt') + read('draft.txt');
  return { root, write, read, state };
}
