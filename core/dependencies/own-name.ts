import { posix } from 'node:path';
import type { Change } from '../change/change';
import { parseJson, textAt } from '../json';

const assigned = (text: string) => /^name\s*=\s*["']?([^"'\s]+)/m.exec(text)?.[1];
const READERS: Record<string, (text: string) => string | undefined> = {
  'package.json': (text) => textAt(parseJson(text.trimStart()), 'name'),
  'Cargo.toml': assigned,
  'pyproject.toml': assigned,
  'setup.cfg': assigned,
  'setup.py': (text) => /\bname\s*=\s*["']([^"']+)/.exec(text)?.[1],
  'go.mod': (text) => /^module\s+"?([^\s"]+)/m.exec(text)?.[1],
};

/** One form for the spellings that Python and Cargo take for the same name. */
export const plainName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The plain name that a manifest gives its own package. Empty if it gives none. */
export const ownNameOf = (manifest: string, text: string) =>
  plainName(READERS[posix.basename(manifest)]?.(text) ?? '');

/** The repository's own packages that a change moves, renames or removes, as they were before it. */
export async function displacedBy({ files, text }: Change): Promise<{ manifest: string; name: string }[]> {
  const displaced = [];
  for (const { fromTop: manifest, before, after } of files.filter(({ role }) => role === 'manifest')) {
    const name = ownNameOf(manifest, await text(before));
    if (name && name !== ownNameOf(manifest, await text(after))) displaced.push({ manifest, name });
  }
  return displaced;
}
