import { dirname, resolve } from 'node:path';
import type { SpecFile } from './file';
import { DEFAULT_CATALOGUE } from './settings';

/** The catalogue that a `gatehouse.yaml` names, or else the default one beside it. */
export function catalogueFolderOf(settings: SpecFile<'settings'>): string {
  return resolve(dirname(settings.path), settings.fields.specs ?? DEFAULT_CATALOGUE);
}
