// A plan's invented name is rarely a slip of the finger: it is the right name in the wrong place, or a cousin of it.
import { closest } from 'fastest-levenshtein';
import { nearest } from '../spec/nearest';

const MAX_NAME = 300;

export const lastName = (symbol: string) => symbol.slice(symbol.lastIndexOf('.') + 1);
export const ownerOf = (symbol: string) => symbol.slice(0, Math.max(symbol.lastIndexOf('.'), 0));

/** The closest in the first group that has any. */
function closestIn(name: string, groups: (() => string[])[]): string | undefined {
  for (const group of groups) {
    const candidates = group();
    if (candidates.length > 0) return closest(name.slice(0, MAX_NAME), candidates);
  }
  return undefined;
}

const listOf = (name: string | undefined) => (name === undefined ? [] : [name]);

export function nearestPath(path: string, files: string[]): string | undefined {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  const tail = `/${path.slice(folder.length)}`;
  const siblings = files.filter((file) => file.startsWith(folder) && !file.includes('/', folder.length));
  return closestIn(path, [
    () => listOf(nearest(path, siblings)),
    () => files.filter((file) => file.endsWith(tail) || file === tail.slice(1)),
    () => listOf(nearest(path, files)),
    () => siblings,
    () => files,
  ]);
}

export function nearestSymbol(symbol: string, defined: string[]): string | undefined {
  const peers = defined.filter((name) => lastName(ownerOf(name)) === lastName(ownerOf(symbol)));
  const meant = nearest(lastName(symbol), defined.map(lastName));
  return closestIn(symbol, [
    () => listOf(nearest(symbol, peers)),
    () => defined.filter((name) => lastName(name) === meant),
    () => peers,
    () => defined,
  ]);
}
