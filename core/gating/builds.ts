// The copy holds the project's ignored files whichever side it tests, so the base may be tested with the change's build.
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Change } from '../change/change';
import { runGit } from '../git/command';
import { ancestorsOf, nameOf, parentOf, splitPaths } from '../git/names';

const BUILD_FOLDER = /^\.?(?:dist(?:-\w+)?|build|built|out|output|lib|es|esm|cjs|bin|pkg|generated|next)$/;
const COMPILED = /\.(?:[cm]?js|py|so|pyd|node|wasm)$/;
/** These build whatever is out of date before they test. */
const BUILDS_ITSELF = /\b(?:cargo|go test|mvnw?|gradlew?|dotnet|cmake|ninja|meson|bazel)\b/;

const stemOf = (path: string) => posix.join(parentOf(path), nameOf(path).replace(/(?:_pb2)?\..*/, ''));

/** The ignored files that may have been built from the changed sources: folders above them, and files beside them. */
export async function buildsOf({ files }: Change, root: string, command: string): Promise<string[]> {
  const sources = files.filter(({ role }) => role === 'source').map(({ path }) => path);
  const built = sources.filter((path) => !/\.(?:md|rst|txt)$/.test(path));
  if (built.length === 0 || BUILDS_ITSELF.test(command)) return [];
  const above = new Set(['', ...built.flatMap(ancestorsOf)]);
  const stems = new Set(built.map(stemOf));
  const listing = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const ignored = await runGit(listing, { cwd: root }).then(splitPaths, () => []);
  const found = ignored.flatMap((entry) => {
    if (!entry.endsWith('/')) return COMPILED.test(entry) && stems.has(stemOf(entry)) ? entry : [];
    const folder = entry.slice(0, -1);
    if (!above.has(parentOf(folder)) || !BUILD_FOLDER.test(nameOf(folder))) return [];
    const options = { cwd: join(root, folder), dot: true, followSymbolicLinks: false };
    return globSync('**', options).map((path) => entry + path);
  });
  // TypeScript trusts its build record, and would not write its output again.
  return found.length > 0 ? [...found, ...ignored.filter((path) => path.endsWith('.tsbuildinfo'))] : [];
}
