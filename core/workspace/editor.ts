// Which files have unsaved changes. An editor writes this to a file, so that other processes can read it.
import { realpathSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { readJson } from '../disk';
import { projectHome, stateHome } from '../home';
import { writeJson } from '../write-whole';
import { attend, presenceName, presencesIn } from './presence';

const attended = new Map<string, () => void>();

/** By absolute paths, since one file may lie in the workspaces of both a package and its repository. */
function unsavedFolder(): string {
  return join(stateHome(), 'unsaved');
}

/** All the files that this process holds unsaved changes to, from a project's root. The note is void once the process has ended. */
export function noteUnsaved(root: string, paths: string[]): void {
  const file = join(unsavedFolder(), presenceName(basename(projectHome(root))));
  if (paths.length === 0) {
    attended.get(file)?.();
    attended.delete(file);
    return;
  }
  const real = realpathSync.native(root);
  writeJson(
    file,
    paths.map((path) => resolve(real, path)),
  );
  if (!attended.has(file)) attended.set(file, attend(file));
}

/** The paths under the root to which any editor holds unsaved changes. */
export function unsavedFiles(root: string): Set<string> {
  const files = presencesIn(unsavedFolder(), { sweep: true }).flatMap(
    ({ file }) => readJson<string[]>(file) ?? [],
  );
  const prefix = join(realpathSync.native(root), sep);
  return new Set(
    files
      .filter((file) => file.startsWith(prefix))
      .map((file) => file.slice(prefix.length).replaceAll(sep, '/')),
  );
}
