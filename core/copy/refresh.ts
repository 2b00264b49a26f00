import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Fault } from '../faults';
import { nameOf } from '../git/names';
import { repositoryAt, nearestTop, type Repository } from '../git/repository';
import { stateFolderIn } from '../git/state-folder';
import { isInside, realPathOf, wayFrom } from '../places';
import { listText } from '../text';
import { Generated } from './generated';
import { FAR, OUTSIDE, STATE, TREE, layOut, type Layout } from './layout';
import { Neighbours } from './neighbours';
import { PathMap } from './path-map';
import { MB, inMb, leaveOut, roomFor, sizeWith } from './quota';
import { keepOnly } from './remove';
import { Replica } from './replica';
import { Repositories } from './repositories';
import { IN_USE, LABEL, copiesHome, type Slot } from './slots';
import { readState, writeState, type State } from './state';

const IN_PLACE = 'set `test_in_place: true` in gatehouse.yaml';

/** Raise it when a file or a link is to be copied in another way: it is not looked at again until it changes. */
const RULES = 5;

/** Files by which CMake and Python find a project. The compiled files beside them cannot be rewritten. */
const STEERS_A_TOOL = /(^|\/)(CMakeCache\.txt|bin\/activate|site-packages\/[^/]+\.(pth|egg-link))$/;

export interface CopyOptions {
  /** The real path of the folder to copy: the repository's top, or a project that has no repository. */
  top: string;
  /** The project's folder: the top, or inside it. */
  root: string;
  /** Paths from the root that are linked, not copied. */
  share: string[];
  /** For all copies together. */
  quotaMb: number;
  /** Tests will not run in the copy, so it need not be fit for them. */
  inPlace?: boolean;
  signal?: AbortSignal;
}

/** What the copy's files were written for. With another, they are written anew. */
function planOf({ top, shared, outside }: Layout, { inPlace = false }: CopyOptions): string {
  return JSON.stringify({
    top,
    inPlace,
    shared,
    outside: outside.map(({ from }) => from),
    rules: RULES,
  });
}

/** Sets up the replicas of a slot as they were last saved, and removes all else from it. */
function reopen(slot: Slot, layout: Layout, options: CopyOptions) {
  const { stateFolder, surroundings, outside } = layout;
  const saved = readState(stateFolder);
  const fits =
    saved?.plan === planOf(layout, options) && layout.names.every((name) => saved.names.includes(name));
  const state = fits ? saved : undefined;
  keepOnly(slot.folder, [LABEL, IN_USE, STATE, ...(state ? [TREE, FAR, OUTSIDE] : [])]);
  keepOnly(
    join(slot.folder, OUTSIDE),
    outside.map(({ to }) => basename(to)),
  );

  const names = state?.names ?? layout.names;
  const moves = [...names.map((from) => ({ from, to: layout.top })), ...outside];
  const paths = new PathMap(moves.map(({ from, to }) => [from, to]));
  const { top } = options;
  surroundings.makeWayTo(layout.top);
  const neighbours = new Neighbours(layout, paths, state?.neighbours);
  const watching = neighbours.watching(top);
  const onSource = (path: string, bytes: Buffer, isGenerated: boolean) => {
    watching.onSource(path, bytes, isGenerated);
    if (isGenerated || options.inPlace || !STEERS_A_TOOL.test(path) || paths.bytes(bytes).equals(bytes))
      return;
    throw new Fault(
      `${wayFrom(options.root, join(top, path))} holds the project's full path, so tests in a private copy would use the original. Have git ignore such generated files and not track them, or ${IN_PLACE}.`,
    );
  };
  const own = { from: top, to: layout.top, shared: new Set(layout.shared), ...watching, onSource };
  const replica = new Replica({ ...own, paths, stateFolder }, state?.replicas[0]);
  const copies = realPathOf(copiesHome());
  for (const path of [stateFolderIn(top), isInside(top, copies) && wayFrom(top, copies)]) {
    if (path) replica.original.skipped.add(path);
  }
  // The copies of outside environments.
  const others = outside.map(({ from, to }, at) => {
    mkdirSync(dirname(to), { recursive: true });
    const { leadTo } = neighbours.watching(realPathOf(from));
    return new Replica(
      { from: realPathOf(from), to, shared: new Set(), paths, stateFolder, leadTo },
      state?.replicas[at + 1],
    );
  });
  const repositories = new Repositories(replica, state?.repositories);
  const save = (): State => ({
    plan: planOf(layout, options),
    names,
    replicas: [replica, ...others].map((each) => each.save()),
    repositories: repositories.save(),
    neighbours: neighbours.save(),
  });
  return { paths, replica, others, repositories, neighbours, save };
}

export interface Refreshed extends Omit<ReturnType<typeof reopen>, 'save'> {
  layout: Layout;
  repository: Repository | undefined;
  warnings: string[];
}

/** Brings the copy in a slot up to date, whatever was left there. */
export async function refresh(
  slot: Slot,
  options: CopyOptions,
  layout = layOut(slot.folder, options),
): Promise<Refreshed> {
  const { top, signal, inPlace } = options;
  const { save, ...parts } = reopen(slot, layout, options);
  const { replica, others, repositories, neighbours } = parts;
  const [repository, main, rest] = await Promise.all([
    repositoryAt(top),
    replica.compare(),
    Promise.all(others.map((each) => each.compare())),
  ]);
  replica.generated = new Generated(top, repository);

  const room = roomFor([replica, ...others], options.quotaMb * MB);
  const outsideBytes = rest.reduce((sum, each) => sum + sizeWith(each), 0);
  if (outsideBytes > room) {
    const problem = `The Python environment ${layout.outside.map(({ from }) => from).join(' and ')} (${inMb(outsideBytes)}) is too large for the private copy`;
    if (!inPlace && layout.outside.some(({ isNeeded }) => isNeeded)) {
      throw new Fault(`${problem}, and tests need it there. Raise \`limits.copies_mb\`, or ${IN_PLACE}.`);
    }
    const without = await refresh(slot, options, { ...layout, outside: [] });
    without.warnings.push(`${problem}, so what an attempt installs goes there. Raise \`limits.copies_mb\`.`);
    return without;
  }
  const { bytes, units } = leaveOut(main, room - outsideBytes);
  if (bytes > room - outsideBytes) {
    throw new Fault(
      `A private copy of this project takes ${inMb(bytes)} without its ignored files, and there is room for ${inMb(room - outsideBytes)}. Raise \`limits.copies_mb\`, free some disk, or list large folders under \`share\` in gatehouse.yaml.`,
    );
  }
  await slot.reserve(bytes + outsideBytes);

  const { sourcesTime } = replica;
  const changed = [...main.inOriginal].flatMap(([path, stats]) =>
    !stats?.isDirectory() || nameOf(path) === '.git' || replica.original.stamp(path) ? path : [],
  );
  for (const each of [main, ...rest]) await each.replica.catchUp(each, signal);
  await repositories.refresh(changed, sourcesTime !== replica.sourcesTime, repository);
  const tops = [replica, ...others].map((each) => each.options.from);
  await neighbours.refresh(tops, room - outsideBytes - bytes, signal);
  // Git stops at a `.git` that leads nowhere, and so never finds a repository that holds the state folder.
  if (nearestTop(slot.folder)) writeFileSync(join(slot.folder, '.git'), 'gitdir: none\n');
  writeState(layout.stateFolder, save());
  return { ...parts, layout, repository, warnings: warningsOf(options, parts, units) };
}

/** Says what the copy lacks. */
function warningsOf(
  { top, root }: CopyOptions,
  { replica, neighbours }: Pick<Refreshed, 'replica' | 'neighbours'>,
  units: { path: string; bytes: number }[],
): string[] {
  const named = (path: string) => wayFrom(root, resolve(top, path));
  const share = 'list it under `share` in gatehouse.yaml';
  const tooLarge = `is too large for the private copy, and is left out. If the tests need it, ${share}`;
  const cut = neighbours.cutLinks().flatMap(({ link, target }) => (realPathOf(link) === target ? link : []));
  const unreadable = replica.unreadable.slice(0, 5);
  return [
    ...units.map(
      ({ path, bytes }) => `${named(path)} (${inMb(bytes)}) ${tooLarge}, or raise \`limits.copies_mb\`.`,
    ),
    ...Array.from(neighbours.leftOut, (path) => `${named(path)} ${tooLarge}.`),
    cut.length > 0 &&
      `In the private copy, links to your home folder, or to a folder above it or the project, lead nowhere: ${listText(cut.map(named), 5)}. If the tests need one, ${share}. Attempts can then write through it.`,
    unreadable.length > 0 &&
      `The private copy lacks what could not be read, such as ${unreadable.map(named).join(', ')}.`,
  ].filter((warning) => warning !== false);
}
