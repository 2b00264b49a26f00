import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Fault } from '../faults';
import { ancestorsOf } from '../git/names';
import { PathMap } from './path-map';
import { pythonEnvironments } from './python';
import { leaves, realPathOf } from './relocate';
import { Surroundings } from './surroundings';

/** The folders of a slot. */
export const [TREE, OUTSIDE, STATE] = ['at', 'env', 'state'];

/** A folder outside the project that tests would write to, or find the project's code through. */
export interface OutsideFolder {
  from: string;
  to: string;
  /** Whether tests that used the original would run the project's code, and not the copy's. */
  isNeeded: boolean;
  isActivated: boolean;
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
  outside: OutsideFolder[];
}

export function fromTop(top: string, path: string): string {
  return relative(top, path).split(sep).join('/');
}

/** Tools write the path by which the user came to the project, which may lead through a link. */
function otherNamesOf(top: string): string[] {
  const names = process.platform === 'darwin' ? [top.replace(/^\/private(?=\/(tmp|var)\/)/, '')] : [];
  for (let folder = resolve(process.env.PWD ?? top); folder !== dirname(folder); folder = dirname(folder)) {
    const rest = relative(realPathOf(folder), top);
    if (!leaves(rest)) return [...names, join(folder, rest)];
  }
  return names;
}

function sharedPaths(top: string, root: string, share: string[]): string[] {
  const paths = share.map((entry) => {
    const path = resolve(root, entry);
    if (!leaves(relative(path, root)) || fromTop(top, path).split('/').includes('.git')) {
      throw new Fault(
        `\`share\` in gatehouse.yaml cannot hold ${entry}. To test in the project's own folder, set \`test_in_place\`.`,
      );
    }
    return path;
  });
  const inside = paths.filter((path) => !leaves(relative(top, path)) && existsSync(path));
  const shared = new Set(inside.map((path) => fromTop(top, path)));
  return [...shared].filter((path) => !ancestorsOf(path).some((folder) => shared.has(folder))).sort();
}

export function layOut(slot: string, project: { top: string; root: string; share: string[] }): Layout {
  const surroundings = new Surroundings(project.top, join(slot, TREE));
  const top = surroundings.counterpartOf(project.top);
  const names = [...new Set([project.top, ...otherNamesOf(project.top)])];
  const placeOf = (folder: string) =>
    join(
      slot,
      OUTSIDE,
      `${basename(folder)}-${createHash('sha256').update(folder).digest('hex').slice(0, 6)}`,
    );
  const paths = new PathMap(names.map((name) => [name, top]));
  const outside = pythonEnvironments(project.top, project.root, paths).map(
    ({ folder, isEditable, isImplied }) => ({
      from: folder,
      to: placeOf(folder),
      isNeeded: isEditable || isImplied,
      isActivated: isImplied,
    }),
  );
  return {
    top,
    root: join(top, relative(project.top, project.root)),
    stateFolder: join(slot, STATE),
    surroundings,
    names,
    shared: sharedPaths(project.top, project.root, project.share),
    outside,
  };
}
