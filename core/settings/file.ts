import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { SpecFile } from '../spec/file';
import { SETTINGS_FILE } from './root';
import { DEFAULT_CATALOGUE } from './schema';

/** A name that people give the file by mistake. Passing over it would run without their limits and Gates. */
export const MISNAMED_SETTINGS = 'gatehouse.yml';

/** The settings file to read in a folder, which need not exist. */
export function settingsPathIn(folder: string): string {
  const [right, wrong] = [join(folder, SETTINGS_FILE), join(folder, MISNAMED_SETTINGS)];
  return !existsSync(right) && existsSync(wrong) ? wrong : right;
}

/** The catalogue that a `gatehouse.yaml` names, or else the default one beside it. */
export function catalogueFolderOf(settings: SpecFile<'settings'>): string {
  return resolve(dirname(settings.path), settings.fields.specs ?? DEFAULT_CATALOGUE);
}
