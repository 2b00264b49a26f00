import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { Fault } from '../faults';
import { ancestorsOf } from '../git/names';
import { isInside, realPathOf, upFrom, wayFrom } from '../places';
import { sharedCargoFolders } from './cargo';
import { PathMap } from './path-map';
import { pythonOutside } from './python';
import { Surroundings } from './surroundings';

/** The folders of a slot: the copy with those above it, distant targets of links, Python environments, and the notes on all. */
export const [TREE, FAR, OUTSIDE, STATE] = ['at', 'far', 'env', 'state'];

/** A Python environment outside the project, and the place of its copy. */
interface OutsideFolder {
  from: string;
  to: string;
  isNeeded: boolean;
  isImplied: boolean;
}

/** Where everything of one copy lies. */
export interface Layout {
  top: string;
  root: string;
  stateFolder: string;
  surroundings: Surroundings;
  /** The project's paths: its real one, and any by way of a link. */
  names: string[];
  shared: string[];
  /** Full paths. */
  sharedOutside: string[];
  outside: OutsideFolder[];
  /** The project's folders that Python must be told to import from. */
  pythonPath: string[];
  /** The `site-packages` outside the project that import from it. */
  sites: string[];
  /** For commands in the copy. */
  variables: Record<string, string>;
}

/** Tools write the path by which the user came to the project, which may lead through a link. */
function otherNamesOf(top: string): string[] {
  const names = process.platform === 'darwin' ? [top.replace(/^\/private(?=\/(tmp|var)\/)/, '')] : [];
  const folder = upFrom(resolve(process.env.PWD ?? top)).find((each) => isInside(realPathOf(each), top));
  return folder ? [...names, join(folder, relative(realPathOf(folder), top))] : names;
}

function sharedPaths(top: string, root: string, share: string[]): string[] {
  const paths = share.map((entry) => {
    const path = resolve(root, entry);
    if (isInside(path, root) || wayFrom(top, path).split('/').includes('.git')) {
      throw new Fault(
        `\`share\` in gatehouse.yaml cannot hold ${entry}. To test in the project's own folder, set \`test_in_place\`.`,
      );
    }
    return path;
  });
  const inside = paths.filter((path) => isInside(top, path) && existsSync(path));
  const shared = new Set(inside.map((path) => wayFrom(top, path)));
  return [...shared].filter((path) => !ancestorsOf(path).some((folder) => shared.has(folder))).sort();
}

/** pnpm and uv install by hard links to a store, so that an edit of a package in the copy would reach the project's. */
function withoutHardLinks(top: string, root: string): Record<string, string> {
  const has = (name: string) => [root, top].some((folder) => existsSync(join(folder, name)));
  const method = 'clone-or-copy';
  return {
    ...(has('pnpm-lock.yaml') && {
      npm_config_package_import_method: method,
      pnpm_config_package_import_method: method,
    }),
    ...(process.platform !== 'darwin' &&
      (has('pyproject.toml') || has('requirements.txt')) && { UV_LINK_MODE: 'copy' }),
  };
}

export function layOut(slot: string, project: { top: string; root: string; share: string[] }): Layout {
  const surroundings = new Surroundings(project.top, join(slot, TREE), join(slot, FAR));
  const top = surroundings.counterpartOf(project.top);
  const names = [...new Set([project.top, ...otherNamesOf(project.top)])];
  const python = pythonOutside(project.top, project.root, new PathMap(names.map((name) => [name, top])));
  const outside = python.environments.map(({ folder, ...needs }) => {
    const hash = createHash('sha256').update(folder).digest('hex').slice(0, 6);
    return { from: folder, to: join(slot, OUTSIDE, `${basename(folder)}-${hash}`), ...needs };
  });
  const cargo = sharedCargoFolders(project.top, project.root).map(
    (name) => [name, join(slot, 'cargo')] as const,
  );
  return {
    top,
    root: join(top, relative(project.top, project.root)),
    stateFolder: join(slot, STATE),
    surroundings,
    names,
    shared: sharedPaths(project.top, project.root, project.share),
    sharedOutside: project.share
      .map((entry) => resolve(project.root, entry))
      .filter((path) => !isInside(project.top, path)),
    outside,
    pythonPath: [...new Set(python.importedFrom)],
    sites: python.sites,
    variables: { ...withoutHardLinks(project.top, project.root), ...Object.fromEntries(cargo) },
  };
}
