import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Fault } from '../faults';
import { type Catalogue, catalogueOf } from '../spec/catalogue';
import { type FileDiagnostic, diagnose, errorsText } from '../spec/check';
import type { SpecFile } from '../spec/file';
import { SpecFolder } from '../spec/folder';
import { readSpec, catalogueFolderOf } from '../spec/read';
import { type Source, disk, isAbsent } from '../spec/source';
import { MISNAMED_SETTINGS, SETTINGS_FILE } from '../spec/root';
import { type Settings, defaultSettings } from '../spec/settings';

export interface Project {
  root: string;
  /** A key that is in error has its default. */
  settings: Settings;
  catalogue: Catalogue;
  /** Those of `gatehouse.yaml`, then those of the catalogue. */
  diagnostics: FileDiagnostic[];
}

function readSettings(root: string): SpecFile<'settings'> {
  // A misnamed file comes first, so that its error stops whatever would go on without its rules.
  const misnamed = join(root, MISNAMED_SETTINGS);
  const path = existsSync(misnamed) ? misnamed : join(root, SETTINGS_FILE);
  const content = disk.read(path);
  return readSpec('settings', path, isAbsent(content) ? '' : content);
}

const withDefaults = (file: SpecFile<'settings'>): Settings => ({
  ...defaultSettings(),
  ...file.fields,
});

/** A project's settings and catalogue, with whatever is wrong with them. */
export function loadProject(root: string): Project {
  return projectOf(root, readSettings(root), disk);
}

/** The same, for settings that have been read, and specs from any source. */
export function projectOf(root: string, file: SpecFile<'settings'>, specs: Source): Project {
  const folder = new SpecFolder(catalogueFolderOf(file), specs);
  const catalogue = catalogueOf(folder, root);
  const diagnostics = [...diagnose(file, folder, root), ...catalogue.diagnostics];
  return { root, settings: withDefaults(file), catalogue, diagnostics };
}

/** The settings alone. Throws a `Fault` that lists the errors of `gatehouse.yaml`, if it has any. */
export function loadSettings(root: string): Settings {
  const file = readSettings(root);
  const diagnostics = diagnose(file, new SpecFolder(catalogueFolderOf(file)), root);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length === 0) return withDefaults(file);
  throw new Fault(errorsText(`${basename(file.path)} has errors:`, errors));
}
