// An install links a workspace's packages by name and folder. The copy may hold code in which they have others.
import { existsSync, readlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { memberAt, membersOf, type Member } from '../dependencies/workspaces';
import { statIfThere } from '../disk';
import { ancestorsOf, childOf, entriesIn, isWithin, nameOf, parentOf } from '../git/names';
import { wayFrom } from '../places';
import type { NewFile } from '../workspace/types';
import type { Copy } from './copy';
import { fileIn } from './writes';

/** Paths start at the top. */
interface Link {
  name: string;
  path: string;
  target: string;
}

const MODULES = 'node_modules';
/** Where pnpm, Yarn and Bun keep the packages when each gets links to only its own dependencies. */
const STORES = ['.pnpm', '.modules.yaml', '.pnpm-workspace-state-v1.json', '.store', '.bun'];
/** A dependency that says where it lies, or that stands for a package of another name. */
const OWN_PLACE = /^(?:file:|link:|portal:|npm:|workspace:(?:\.|.+@))/;
/** A path that a package can be installed at. */
const PACKAGE_NAME = /^(?:@[\w.-]+\/)?\w[\w.-]*$/;

const hasManifest = (top: string, folder: string) => existsSync(join(top, folder, 'package.json'));
const pathIn = (folder: string, name: string) => childOf(childOf(folder, MODULES), name);

function linksIn(top: string, folder: string, scope = ''): Link[] {
  return entriesIn(top, pathIn(folder, scope)).flatMap((entry) => {
    const name = childOf(scope, entry.name);
    if (!entry.isSymbolicLink()) return !scope && name.startsWith('@') ? linksIn(top, folder, name) : [];
    const path = pathIn(folder, name);
    const target = resolve(top, parentOf(path), readlinkSync(join(top, path)));
    return { name, path, target: wayFrom(top, target) };
  });
}

function linkTo(path: string, target: string): NewFile {
  const bytes = Buffer.from(wayFrom(dirname(`/${path}`), `/${target}`));
  return { path, content: { bytes, mode: 0o777, type: 'symlink' } };
}

/** The links that an install of these members would make otherwise, make or remove. */
function relinked(top: string, project: string, root: string, members: Member[]): NewFile[] {
  const has = (path: string) => statIfThere(join(top, path)) !== undefined;
  const folders = new Map(members.map(({ name, folder }) => [name, folder]));
  const users = [memberAt(top, root), ...members];
  const placed = new Set(
    users.flatMap(({ needs }) => needs.flatMap(({ name, wanted }) => (OWN_PLACE.test(wanted) ? name : []))),
  );
  const homes = new Set([...users.map(({ folder }) => folder), pathIn(root, '.pnpm')]);
  const links = [...homes].flatMap((home) => linksIn(top, home));
  const corrected = links.flatMap(({ name, path, target }) => {
    // A link into the store breaks when its package moves to another depth.
    const stored = /(?:^|\/)node_modules\/(.+)/.exec(target)?.[1];
    if (stored) return !has(target) && has(pathIn(root, stored)) ? linkTo(path, pathIn(root, stored)) : [];
    const folder = folders.get(name);
    if (placed.has(name) || (target.startsWith('../') && has(target))) return [];
    if (folder !== undefined) return isWithin(target, new Set([folder])) ? [] : linkTo(path, folder);
    const isRenamed = target !== root && homes.has(target);
    const isRemoved = !hasManifest(top, target) && hasManifest(project, target);
    return isRenamed || isRemoved ? { path, content: null } : [];
  });

  const isIsolated = STORES.some((name) => has(pathIn(root, name)));
  // Under Plug'n'Play, the folder holds only the caches of tools.
  const isInstalled = entriesIn(top, pathIn(root, '')).some(({ name }) => !name.startsWith('.'));
  const namesFor = ({ folder, needs }: Member) => {
    if (!isIsolated) return folder === root && isInstalled ? [...folders.keys()] : [];
    return needs.flatMap(({ name, wanted }) => (wanted.startsWith('workspace:') ? name : []));
  };
  const missing = users.flatMap((user) =>
    namesFor(user).flatMap((name) => {
      const [path, folder] = [pathIn(user.folder, name), folders.get(name)];
      return folder !== undefined && PACKAGE_NAME.test(name) && !has(path) ? linkTo(path, folder) : [];
    }),
  );
  return [...corrected, ...missing];
}

/** A member that the project has in another folder gets what is installed and built there. */
async function carried(copy: Copy, project: string, root: string, members: Member[]): Promise<NewFile[]> {
  const came = members.filter(({ folder }) => !hasManifest(project, folder));
  if (came.length === 0) return [];
  const went = ((await membersOf(project, root)) ?? []).filter(
    ({ folder }) => !hasManifest(copy.top, folder),
  );
  const unmatched = (some: Member[], others: Member[]) =>
    some.filter(({ name }) => !others.some((other) => other.name === name));
  const [newNames, oldNames] = [unmatched(came, went), unmatched(went, came)];
  const renamed = newNames.length === 1 && oldNames.length === 1 ? oldNames[0] : undefined;
  return came.flatMap(({ name, folder }) => {
    const from = (went.find((each) => each.name === name) ?? renamed)?.folder;
    return (from === undefined ? [] : copy.generatedIn(from)).flatMap((source) => {
      const path = folder + source.slice(from?.length);
      return statIfThere(join(copy.top, path)) ? [] : { ...fileIn(project, source), path };
    });
  });
}

/** Makes the copy's installed workspaces fit the code that it holds. Gives the paths that it wrote or removed. */
export async function followWorkspaces(copy: Copy, project: string): Promise<string[]> {
  const written: string[] = [];
  const put = async (files: NewFile[]) => {
    if (files.length > 0) await copy.put(files);
    for (const { path } of files) written.push(path);
  };
  const isOutermost = (folder: string) => !ancestorsOf(folder).some((above) => nameOf(above) === MODULES);
  for (const root of copy.foldersNamed(MODULES).filter(isOutermost).map(parentOf)) {
    const members = await membersOf(copy.top, root);
    if (!members) continue;
    await put(await carried(copy, project, root, members));
    await put(relinked(copy.top, project, root, members));
  }
  return written;
}
