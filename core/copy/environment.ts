import { delimiter, dirname, join } from 'node:path';
import type { Layout } from './layout';
import type { PathMap } from './path-map';
import { SCRIPTS } from './python';

/** What `git rev-parse --local-env-vars` lists, less settings: each ties git to one repository. */
const GIT_PLACES =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|PREFIX|CONFIG|QUARANTINE_PATH)$/i;

/** Within a git hook, these would make a test's own repositories write to the user's. */
export function withoutGitPlaces(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !GIT_PLACES.test(name)));
}

export function environmentFor(env: NodeJS.ProcessEnv, layout: Layout, paths: PathMap): NodeJS.ProcessEnv {
  const mapped: NodeJS.ProcessEnv = {};
  for (const [name, value] of Object.entries(withoutGitPlaces(env))) {
    mapped[name] = value === undefined || name === 'GATEHOUSE_HOME' ? value : paths.text(value);
  }
  const prepend = (name: string, folder: string) => {
    const key = Object.keys(mapped).find((each) => each.toUpperCase() === name) ?? name;
    const others = (mapped[key]?.split(delimiter) ?? []).filter((each) => each !== folder);
    mapped[key] = [folder, ...others].join(delimiter);
  };
  // Without its own `.git`, git must not find one above the copy.
  prepend('GIT_CEILING_DIRECTORIES', dirname(layout.top));
  const activated = layout.outside.find(({ isImplied }) => isImplied)?.to;
  if (activated) {
    mapped.VIRTUAL_ENV = activated;
    prepend('PATH', join(activated, SCRIPTS));
  }
  for (const folder of layout.pythonPath) prepend('PYTHONPATH', paths.text(folder));
  // Reinstalling the project would point the user's Python at the copy.
  if (layout.pythonPath.length > 0) mapped.PIP_REQUIRE_VIRTUALENV = '1';
  return { ...mapped, ...layout.variables };
}
