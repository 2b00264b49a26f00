import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Where Gatehouse keeps what it stores: outside every project, shared by the CLI and the editor. */
export function stateHome(): string {
  const chosen = process.env.GATEHOUSE_HOME;
  return chosen ? resolve(chosen) : envPaths('gatehouse', { suffix: '' }).data;
}

/** One project's part of the state folder. Whoever creates it does so with mode 0700. */
export function projectHome(root: string): string {
  const real = realpathSync.native(root);
  const name = basename(real)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40);
  return join(
    stateHome(),
    'projects',
    `${name}-${createHash('sha256').update(real).digest('hex').slice(0, 12)}`,
  );
}
