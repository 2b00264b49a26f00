import { join } from 'node:path';
import type { SpecFile } from './file';
import { ALL_KINDS, KINDS } from './layout';
import { readSpec } from './read';
import { disk } from './source';

/** Reads `specs/`. The build replaces this module with its result, so a bundle neither finds nor parses them. */
export function readBuiltInFiles(): SpecFile[] {
  return ALL_KINDS.flatMap((kind) => {
    const folder = join(__dirname, '../../specs', KINDS[kind].folder);
    return disk.list(folder).map((name): SpecFile => {
      const file = readSpec(kind, `${KINDS[kind].folder}/${name}`, disk.read(join(folder, name)));
      return { ...file, builtIn: true };
    });
  });
}
