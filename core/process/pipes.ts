import { spawnSync } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';

export interface Pipe {
  /** The descriptor to hand to the child, and then to close. */
  writeEnd: number;
  reader: Readable;
}

/** Starting `mkfifo` takes several milliseconds, so it makes the pipes of this many commands at once. */
const COMMANDS_AT_ONCE = 6;
const spare: { readEnd: number; writeEnd: number }[] = [];

/**
 * Real pipes for a child's stdout and stderr. Node's own are sockets, which Linux refuses to open by name, so
 * `echo > /dev/stderr` would fail here and work in a terminal. Empty where Node's pipes have to do.
 */
export function outputPipes(): Pipe[] {
  if (process.platform === 'linux' && spare.length < 2) makePipes();
  return spare.splice(0, 2).map(({ readEnd, writeEnd }) => ({
    writeEnd,
    reader: new Socket({ fd: readEnd, readable: true, writable: false }),
  }));
}

function makePipes(): void {
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'gatehouse-pipes-'));
  } catch {
    // A full or missing temporary folder need not keep commands from running.
    return;
  }
  try {
    const paths = Array.from({ length: 2 * COMMANDS_AT_ONCE }, (_, at) => join(folder, String(at)));
    if (spawnSync('mkfifo', paths).status !== 0) return;
    for (const path of paths) {
      const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spare.push({ readEnd, writeEnd: openSync(path, constants.O_WRONLY) });
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
