import { join, resolve } from 'node:path';
import { execa } from 'execa';

export const CLI = join(resolve(process.env.GATEHOUSE_DIST ?? 'dist'), 'gatehouse.js');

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
