import { join } from 'node:path';
import { DENIED, readJson, unless } from './disk';
import { projectHome } from './home';
import { writeJson } from './write-whole';

/** A file in a project's state folder that only saves time. What another `version` wrote counts as missing. */
export function projectCache<Data>(root: string, name: string, version: string) {
  const file = join(projectHome(root), name);
  const stored = unless(DENIED, () => readJson<{ version: string; data?: Data }>(file));
  return {
    stored: stored?.version === version ? stored.data : undefined,
    save(data: Data): void {
      try {
        writeJson(file, { version, data });
      } catch {
        // Without its cache, the next reader is slower and just as right.
      }
    },
  };
}
