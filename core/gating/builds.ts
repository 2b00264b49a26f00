// The copy holds the project's ignored files whichever side it tests. A build among them is of one side at most.
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Change } from '../change/change';
import { isProse } from '../change/role';
import { statIfThere } from '../disk';
import { listIgnored } from '../git/listings';
import { childOf, nameOf, parentOf } from '../git/names';
import { buildsFirst } from '../testing/steps';

export interface Build {
  /** An ignored folder above a changed source, or an ignored file beside one. */
  path: string;
  files: string[];
  /** A source was written after it. */
  isStale: boolean;
}

export const BUILD_FOLDER =
  /^\.?(?:dist(?:-\w+)?|build|built|out|output|lib|es|esm|cjs|bin|pkg|generated|next)$/;
const COMPILED = /\.(?:[cm]?js|py|so|pyd|node|wasm)$/;
/** These build whatever is out of date before they test. */
const BUILDS_ITSELF = /\b(?:cargo|go test|mvnw?|gradlew?|dotnet|cmake|ninja|meson|bazel)\b/;

const stemOf = (path: string) => nameOf(path).replace(/(?:_pb2)?\..*/, '');

/** What may have been built from the changed sources, unless the test command builds it anew. */
export async function buildsOf(change: Change, root: string, command: string): Promise<Build[]> {
  const sources = change.files
    .filter((file) => file.role === 'source' && !isProse(file))
    .map(({ path }) => path);
  if (sources.length === 0 || BUILDS_ITSELF.test(command) || buildsFirst(root, command)) return [];
  const ignored = await listIgnored(root);
  const latestOf = (paths: string[]) =>
    paths.reduce((latest, path) => Math.max(latest, Number(statIfThere(join(root, path))?.mtimeMs ?? 0)), 0);

  return ignored.flatMap((entry) => {
    const path = entry.replace(/\/$/, '');
    const isFolder = path !== entry;
    if (!(isFolder ? BUILD_FOLDER : COMPILED).test(nameOf(path))) return [];
    const folder = childOf(parentOf(path), '');
    const near = sources.filter((source) => source.startsWith(folder));
    if (near.length === 0) return [];
    const options = { cwd: join(root, path), dot: true, followSymbolicLinks: false };
    const files = isFolder ? globSync('**', options).map((name) => posix.join(path, name)) : [path];
    const stems = new Set(files.map(stemOf));
    // A bundle keeps no name of its sources.
    const isBundled = (source: string) =>
      isFolder && /^(?:src|source|lib)\//.test(source.slice(folder.length));
    const own = near.filter((source) => stems.has(stemOf(source)) || isBundled(source));
    if (own.length === 0 || files.length === 0) return [];
    // TypeScript trusts its build record, and would not write its output again.
    const records = ignored.filter(
      (each) => each.endsWith('.tsbuildinfo') && parentOf(each) === parentOf(path),
    );
    files.push(...records);
    return { path, files, isStale: latestOf(own) > latestOf(files) };
  });
}
