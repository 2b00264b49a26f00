// Both sides of a change are tested with one set of installed packages, which may fit only the later side.
import { posix } from 'node:path';
import type { Change, FileInChange } from '../change/change';
import { displacedBy, plainName } from '../dependencies/own-name';
import { readerFor } from '../dependencies/readers';
import type { Settings } from '../spec/settings';
import type { Failure } from '../testing/types';

/** Cargo, Go and the JVM's tools take their packages from the manifest at each build. Others need an install. */
export const NEEDS_NO_INSTALL = /(?:^|\/)(?:Cargo\.\w+|go\.[\w.]+|pom\.xml|[\w.]*gradle[\w.]*)$/;

const NOT_FOUND =
  /(?:Import|ModuleNotFound)Error|(?:find|resolve) (?:module|package|import)|tried to access/i;

const mayLackPackage = ({ kind, exception, assertion }: Failure) =>
  kind !== 'test' || NOT_FOUND.test(`${exception} ${assertion}`);

/** Each name and version that a side of these manifests asks for, short of the `own` packages. */
async function askedIn({ text }: Change, files: FileInChange[], side: 'before' | 'after', own: string[]) {
  const asked: string[] = [];
  for (const file of files) {
    const [read, content] = [await readerFor(file.path), await text(file[side])];
    try {
      const others = read?.(content).filter(({ name }) => !own.includes(plainName(name))) ?? [];
      asked.push(...others.map(({ name, wanted }) => `${name} ${wanted}`));
    } catch {
      // A manifest that is missing or unreadable asks for nothing.
    }
  }
  return asked;
}

/** Whether a package of the earlier side may be gone or in another version. `own` are those that only moved. */
async function replacesPackages(change: Change, manifests: FileInChange[], own: string[]): Promise<boolean> {
  let isRelockExplained = own.length > 0;
  for (const file of manifests) {
    const mayBeItMoved = ({ path, before }: FileInChange) =>
      !before && posix.basename(path) === posix.basename(file.path);
    const before = await askedIn(change, [file], 'before', own);
    const after = await askedIn(change, file.after ? [file] : manifests.filter(mayBeItMoved), 'after', own);
    if (before.some((asked) => !after.includes(asked))) return true;
    isRelockExplained ||= after.some((asked) => !before.includes(asked));
  }
  return !isRelockExplained && manifests.some(({ path, before }) => before && /lock|shrinkwrap/.test(path));
}

/** Why these failures of the earlier code may be the change's doing. */
export async function packagesDoubt(
  change: Change,
  { setup }: Settings,
  failures: Failure[],
): Promise<string | undefined> {
  const submodule = change.files.find(({ before, after }) => before?.isSubmodule || after?.isSubmodule);
  if (submodule)
    return `The earlier code may have been tested with the change's ${submodule.path}, so a failure may only look old.`;
  if (setup !== undefined) return undefined;
  const own = (await displacedBy(change)).flatMap(({ manifest, name }) =>
    NEEDS_NO_INSTALL.test(manifest) ? [] : name,
  );
  const manifests = change.files.filter(
    ({ role, path, ignored }) => role === 'manifest' && !ignored && !NEEDS_NO_INSTALL.test(path),
  );
  // The copy follows a moved package, but not in every kind of install, and never in place.
  const moves =
    own.length > 0 || change.files.some(({ path, after }) => !after && path.endsWith('/__init__.py'));
  const does = (await replacesPackages(change, manifests, own))
    ? 'replaces or removes'
    : moves && failures.some(mayLackPackage) && 'moves or renames';
  return does
    ? `The change ${does} packages, and the earlier code was tested without its own, so a failure may only look old. \`setup\` would install them.`
    : undefined;
}
