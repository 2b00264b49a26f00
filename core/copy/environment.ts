import { delimiter, dirname, join } from 'node:path';
import type { PathMap } from './path-map';
import { SCRIPTS } from './python';

/** What `git rev-parse --local-env-vars` lists, less settings: each ties git to one repository. */
const GIT_PLACES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|PREFIX|CONFIG|QUARANTINE_PATH)$/i;

export interface Setup {
  top: string;
  paths: PathMap;
  /** The copy of a Python environment that its tool would not find. */
  activated?: string;
}

export function environmentFor(env: NodeJS.ProcessEnv, { top, paths, activated }: Setup): NodeJS.ProcessEnv {
  const mapped: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(env)) {
    if (GIT_PLACES.test(name)) continue;
    mapped[name] = value === undefined || name === 'GATEHOUSE_HOME' ? value : paths.text(value);
  }
  const prepend = (name: string, folder: string) => {
    const key = Object.keys(mapped).find((each) => each.toUpperCase() === name) ?? name;
    const others = (mapped[key]?.split(delimiter) ?? []).filter((each) => each !== folder);
    mapped[key] = [folder, ...others].join(delimiter);
  };
  // Without its own `.git`, git must not find one above the copy.
  prepend('GIT_CEILING_DIRECTORIES', dirname(top));
  if (activated) {
    mapped.VIRTUAL_ENV = activated;
    prepend('PATH', join(activated, SCRIPTS));
  }
  return mapped;
}
