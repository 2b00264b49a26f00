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

/**
 * Real pipes for a child's stdout and stderr. Node's own are sockets, which Linux refuses to open by name, so
 * `echo > /dev/stderr` would fail here and work in a terminal. Empty where Node's pipes have to do.
 */
export function outputPipes(): Pipe[] {
  if (process.platform !== 'linux') return [];
  let folder: string;
  try {
    folder = mkdtempSync(join(tmpdir(), 'gatehouse-pipes-'));
  } catch {
    // A full or missing temporary folder need not keep commands from running.
    return [];
  }
  try {
    const paths = [join(folder, 'stdout'), join(folder, 'stderr')];
    if (spawnSync('mkfifo', paths).status !== 0) return [];
    return paths.map((path) => {
      const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      const writeEnd = openSync(path, constants.O_WRONLY);
      return { writeEnd, reader: new Socket({ fd: readEnd, readable: true, writable: false }) };
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
