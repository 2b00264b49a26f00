import { fork } from 'node:child_process';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { CLI } from './built';

/** Starts the built CLI in a new process, for a test that signals it or reads its output as it comes. */
export function startGatehouse(cwd, args, options = {}) {
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, input: '', ...options });
}

const idle: ReturnType<typeof fork>[] = [];
const withoutLastNewline = (text) => text.replace(/\r?\n$/, '');

/** Starting takes most of a small command's time, so processes are used again: see resident.cjs. */
async function inResident(command) {
  const resident =
    idle.pop() ??
    fork(resolve('test/support/resident.cjs'), [CLI], {
      // No core is free for V8's helper threads, and little of the code gets hot enough to repay optimising.
      execArgv: ['--single-threaded', '--no-opt'],
      stdio: ['ignore', 'ignore', 2, 'ipc'],
    });
  const { stdout, stderr, exitCode } = await new Promise<any>((answer, fail) => {
    resident.once('exit', (code, signal) => fail(new Error(`The CLI crashed with ${signal ?? code}.`)));
    resident.once('message', answer).send(command);
  });
  idle.push(resident.removeAllListeners('exit'));
  return { stdout: withoutLastNewline(stdout), stderr: withoutLastNewline(stderr), exitCode };
}

/**
 * Runs a command of the built CLI, and gives `exitCode`, `stdout` and `stderr`, whatever the exit code.
 * It gets a new process for what only a new one can be given, and whenever GATEHOUSE_TEST_COLD is set.
 */
export function gatehouse(cwd, args, options = {}): Promise<any> {
  const { input = '', env = {}, ...others }: any = options;
  const steersNode = Object.keys(env).some((name) => name.startsWith('NODE_'));
  const needsNew = steersNode || typeof input !== 'string' || Object.keys(others).length > 0;
  if (needsNew || process.env.GATEHOUSE_TEST_COLD) return startGatehouse(cwd, args, options);
  return inResident({ cwd, args, input, env: { ...process.env, ...env } });
}

export function jsonLines(stdout) {
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
