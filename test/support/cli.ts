import { execa } from 'execa';
import { CLI } from './built';

/** Starts the built CLI. Awaiting it gives `exitCode`, `stdout` and `stderr`, whatever the exit code. */
export function gatehouse(cwd, args, options = {}) {
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, input: '', ...options });
}

export function jsonLines(stdout) {
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}
