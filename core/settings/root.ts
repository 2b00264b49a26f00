import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const SETTINGS_FILE = 'gatehouse.yaml';

/**
 * The project that a folder belongs to: the nearest folder, from here up to the top of its repository, that
 * holds `gatehouse.yaml`. With none, the folder itself, so that Gatehouse never reaches wider than it was asked.
 */
export function projectRoot(folder: string): string {
  for (let at = resolve(folder); ; at = dirname(at)) {
    if (existsSync(join(at, SETTINGS_FILE))) return at;
    if (existsSync(join(at, '.git')) || dirname(at) === at) return resolve(folder);
  }
}
