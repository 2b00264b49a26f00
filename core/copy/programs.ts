// A compiled program finds its libraries from its own place. Its copy lies in folders named like those above the
// real one, whose other entries are links, so that only the program itself has to be copied.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { entriesIn, onDisk } from '../git/names';
import { upFrom } from '../places';
import type { PathMap } from './path-map';
import { removeAt } from './remove';
import { makeLink } from './writer';

/** Makes `home` such a mirror for these real paths. It removes all else, and leaves their own places as they are. */
export function mirrorAround(programs: Set<string>, home: string, paths: PathMap): void {
  const folders = new Set([...programs].flatMap((program) => upFrom(dirname(program)).reverse()));
  for (const folder of folders) {
    const place = join(home, folder);
    mkdirSync(place, { recursive: true });
    const missing = new Set(entriesIn(folder, '').map(({ name }) => name));
    for (const entry of entriesIn(place, '')) {
      const real = join(folder, entry.name);
      const fits = folders.has(real) ? entry.isDirectory() : programs.has(real) || entry.isSymbolicLink();
      if (!fits || !missing.delete(entry.name)) removeAt(place, entry.name);
    }
    for (const name of missing) {
      const real = join(folder, name);
      if (!folders.has(real) && !programs.has(real)) makeLink(paths.text(real), onDisk(place, name));
    }
  }
}
