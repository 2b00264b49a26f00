import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { stateHome } from '../home';
import { ABSENT, unless } from '../disk';

/** The path of Gatehouse's own state folder, if it lies under this real path. It is no part of the project. */
export function stateFolderIn(root: string): string | undefined {
  const home = unless(ABSENT, () => realpathSync.native(stateHome()));
  if (home === undefined) return undefined;
  const names = (relative(root, home) || 'projects').split(sep);
  return names[0] === '..' || isAbsolute(names.join(sep)) ? undefined : names.join('/');
}
