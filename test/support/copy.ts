import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openCopy } from '../../core/copy/copy';
import { writeFiles } from './project';

/** Opens a copy of a folder, with ways to work in it. It is released when the test ends. */
export async function copyOf(top, options = {}) {
  const copy = await openCopy({ top, root: top, share: [], quotaMb: 1000, ...options });
  onTestFinished(() => copy.release());
  return {
    ...copy,
    has: (path) => existsSync(join(copy.top, path)),
    read: (path) => readFileSync(join(copy.top, path), 'utf8'),
    write: (files) => writeFiles(copy.top, files),
    sh: (script) =>
      execFileSync('sh', ['-ec', script], {
        cwd: copy.top,
        env: copy.env(process.env),
        encoding: 'utf8',
        stdio: 'pipe',
      }),
  };
}

export const file = (path, text, mode = 0o644) => ({
  path,
  content: text === null ? null : { bytes: Buffer.from(text), mode, type: 'file' },
});
