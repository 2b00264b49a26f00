// The only place where git is started.
import { spawn, type ChildProcess } from 'node:child_process';
import { Fault } from '../faults';
import { gitProgram } from './program';

/** These say where the user's own settings are. Any other GIT_ variable may come from a hook, and would redirect git. */
const USER_VARIABLES = [
  'GIT_CEILING_DIRECTORIES',
  'GIT_CONFIG_GLOBAL',
  'GIT_CONFIG_NOSYSTEM',
  'GIT_CONFIG_SYSTEM',
  'GIT_DISCOVERY_ACROSS_FILESYSTEM',
];

/** For questions that never read the index, such as `rev-parse` and `config`, and so run no command that a config names. */
export async function askGit(cwd: string, ...args: string[]): Promise<string> {
  const { simpleGit } = await import('simple-git');
  // The library takes a path with letters such as `(` or `é` only on request. No shell ever sees it.
  const program = { binary: gitProgram(), unsafe: { allowUnsafeCustomBinary: true } };
  return simpleGit({ baseDir: cwd, allowEnvironment: USER_VARIABLES, ...program }).raw(args);
}

export interface GitCall {
  cwd: string;
  env?: Record<string, string>;
  /** Bytes, or an open file. With files on both ends, git works on while this thread is busy. */
  input?: Buffer | string | number;
  output?: number;
}

/**
 * Starts git's plumbing. Only commands that run no hook and no filter may come here; the file system monitor and a
 * partial clone's fetch, which any command can start, are turned off.
 */
export function startGit(args: string[], { cwd, env, input, output }: GitCall): ChildProcess {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_/i.test(name) || USER_VARIABLES.includes(name),
  );
  const child = spawn(gitProgram(), ['-c', 'core.fsmonitor=', ...args], {
    cwd,
    env: {
      ...Object.fromEntries(inherited),
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_NO_LAZY_FETCH: '1',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_FLUSH: '0',
      ...env,
    },
    stdio: [
      typeof input === 'number' ? input : input === undefined ? 'ignore' : 'pipe',
      output ?? 'pipe',
      'pipe',
    ],
    // Ctrl-C is for Gatehouse, which may need git to put the tree back.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  // If git leaves without reading its input, its exit code tells why.
  child.stdin?.on('error', () => undefined);
  return child;
}

/** Rejects with git's complaint if it fails. */
export function outcomeOf(git: ChildProcess, command = ''): Promise<void> {
  const complaints: Buffer[] = [];
  git.stderr?.on('data', (chunk: Buffer) => complaints.push(chunk));
  return new Promise((resolve, reject) => {
    git.on('error', (error) => reject(new Fault(`Could not run git: ${error.message}`)));
    git.on('close', (code, signal) => {
      if (code === 0) return resolve();
      const reason = Buffer.concat(complaints).toString().trim() || `it ended with ${signal ?? code}`;
      reject(new Fault(`git ${command} failed: ${reason}`));
    });
  });
}

/**
 * Runs git's plumbing and gives its output. simple-git cannot: it waits 50 ms after empty output, takes a silent
 * failure for success, and reads bytes as text.
 */
export async function runGit(args: string[], call: GitCall): Promise<Buffer> {
  const git = startGit(args, call);
  const printed: Buffer[] = [];
  git.stdout?.on('data', (chunk: Buffer) => printed.push(chunk));
  git.stdin?.end(call.input);
  await outcomeOf(git, args[0]);
  return Buffer.concat(printed);
}
